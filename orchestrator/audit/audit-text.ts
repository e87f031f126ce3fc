import { renderBlocks } from "../report/document.ts";
import type { Coverage } from "./audit.ts";

export interface Audit {
  /** Who gave the labels. */
  labelling: string;
  /** The preparations were played from a script. */
  scripted: boolean;
  preferences: string[];
  variants: Coverage[];
}

function nameOf({ arm, rep }: Coverage): string {
  return rep ? `${arm} (rep ${rep})` : arm;
}

/** A line for each quote or doubt, naming all the variants that share it. */
function evidenceOf(preference: string, index: number, variants: Coverage[]): string[] {
  const sharers = new Map<string, string[]>();
  for (const variant of variants) {
    const found = variant.labels[index];
    if (!found || !("quote" in found || "reason" in found)) continue;
    const detail = "quote" in found ? `${found.file}:${found.line} "${found.quote}"` : found.reason;
    const text = `${found.label}: ${detail}`;
    sharers.set(text, [...(sharers.get(text) ?? []), nameOf(variant)]);
  }
  return [...sharers].map(([text, names]) => `${preference} in ${names.join(", ")} is ${text}`);
}

export function auditText({ labelling, scripted, preferences, variants }: Audit): string {
  const table = [
    ["Preference", ...variants.map(nameOf)],
    ...preferences.map((name, index) => [
      name,
      ...variants.map(({ labels }) => labels[index]?.label ?? ""),
    ]),
    ["Covered", ...variants.map(({ covered }) => `${covered}/${preferences.length}`)],
  ];
  const cautions = variants
    .filter(({ unprepared }) => unprepared)
    .map((variant) => `${nameOf(variant)} is not prepared, so only its own guidance was read.`);
  if (scripted)
    cautions.push("This is a rehearsal: a script, and no model, prepared the guidance.");
  const evidence = preferences.flatMap((name, index) => evidenceOf(name, index, variants));
  return renderBlocks(
    [
      { paragraph: `Coverage is ${labelling}. A label counts only if its quote is in the files.` },
      { table },
      { list: cautions },
      { list: evidence },
    ],
    "text",
  );
}
