import type { Blobs } from "../store/blobs.ts";
import type { Label, Labeller } from "./labels.ts";
import type { Preference } from "./preferences.ts";
import { sourcesOf, type Variant } from "./variants.ts";

export interface Coverage {
  arm: string;
  rep?: number;
  /** Its preparation has made nothing, so only the arm's own guidance was read. */
  unprepared: boolean;
  covered: number;
  labels: ({ preference: string } & Label)[];
}

export async function auditVariant(
  variant: Variant,
  preferences: Preference[],
  blobs: Blobs,
  labeller: Labeller,
): Promise<Coverage> {
  const found = new Map<Preference | undefined, Label>();
  for (const tag of new Set(preferences.map((preference) => preference.tag))) {
    const sources = await sourcesOf(variant, tag, blobs);
    if (sources.length === 0) continue;
    const asked = preferences.filter((preference) => preference.tag === tag);
    for (const [index, label] of (await labeller(asked, sources)).entries()) {
      found.set(asked[index], label);
    }
  }
  const labels = preferences.map((preference) => ({
    preference: preference.name,
    ...(found.get(preference) ?? { label: "absent" as const }),
  }));
  return {
    arm: variant.arm.name,
    rep: variant.rep,
    unprepared: Boolean(variant.arm.prepare && !variant.prepared),
    covered: labels.filter(({ label }) => label === "covered").length,
    labels,
  };
}
