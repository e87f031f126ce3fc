import * as z from "zod";
import { checkTypes } from "../../graders/registry.ts";
import type { Freezer } from "./freezer.ts";
import type { Check } from "./suite.ts";
import { suggestion, type Where } from "./where.ts";
import type { YamlPlace } from "./yaml.ts";

/** A check before it is frozen. Its axis is its type's own, if left out. */
export type CheckDraft = Pick<Check, "name" | "type" | "options"> &
  Partial<Pick<Check, "axis" | "weight" | "critical" | "arms" | "requires">> & { place: YamlPlace };

const commonKeys = ["name", "type", "axis", "weight", "critical", "arms", "requires"];

export function requireKnown(
  where: Where,
  what: string,
  names: readonly string[] | undefined,
  known: readonly string[],
): void {
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw where.error(`There is no ${what} "${unknown}". ${suggestion(unknown, known)}`);
}

function requireSoundNames(drafts: CheckDraft[]): void {
  const names = drafts.map(({ name }) => name);
  for (const [index, { name, requires, place }] of drafts.entries()) {
    if (names.indexOf(name) < index) throw place.error(`Two checks are called "${name}".`);
    requireKnown(place.at("requires"), "check", requires, names);
  }
  const requirements = new Map(drafts.map(({ name, requires = [] }) => [name, requires]));
  for (const { name, requires, place } of drafts) {
    const needed = new Set(requires);
    for (const other of needed) for (const next of requirements.get(other) ?? []) needed.add(next);
    if (needed.has(name)) throw place.at("requires").error(`"${name}" ends up requiring itself.`);
  }
}

/** Validates one case's checks, freezes their files, and gathers the programs that they watch. */
export async function freezeChecks(
  drafts: CheckDraft[],
  freezer: Freezer,
): Promise<{ checks: Check[]; watch: string[] }> {
  requireSoundNames(drafts);
  const checks: Check[] = [];
  const watch: string[] = [];
  for (const { place, weight = 1, critical = false, ...draft } of drafts) {
    const checkType = checkTypes.get(draft.type);
    if (!checkType) {
      const advice = suggestion(draft.type, checkTypes.keys());
      throw place.at("type").error(`There is no check type "${draft.type}". ${advice}`);
    }
    const options = place.parse(checkType.options, draft.options, commonKeys);
    const inputs: Check["inputs"] = {};
    for (const option of checkType.paths ?? []) {
      const written = place.at(option).parse(z.string().optional(), Object(options)[option]);
      if (written !== undefined) inputs[option] = await freezer.tree(place.at(option), written);
    }
    watch.push(...(checkType.watch?.(options) ?? []));
    const axis = draft.axis ?? checkType.axis ?? "score";
    checks.push({ ...draft, axis, weight, critical, inputs });
  }
  return { checks, watch: [...new Set(watch)].sort() };
}
