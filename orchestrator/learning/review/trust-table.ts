import { type Block, section } from "../../report/document.ts";
import { listed, span } from "../../stats/figures.ts";
import type { Trust } from "./trust.ts";

function share({ count, of, low, high }: Trust["precision"]): string {
  return of === 0 ? "-" : `${count}/${of} (${span(low, high)})`;
}

export function trustSection(heading: string, graders: readonly Trust[]): Block[] {
  return section(
    heading,
    ["checks", "grader", "standing", "precision", "misses", "unresolved", "lapsed", "why"],
    graders.map((one) => [
      listed(one.checks, 3),
      one.grader,
      one.standing,
      share(one.precision),
      share(one.misses),
      String(one.unresolved),
      String(one.lapsed),
      one.reason,
    ]),
    "Precision counts defects among labelled failures, and misses among sampled passes. " +
      "The intervals are Wilson's, at 95%.",
  );
}
