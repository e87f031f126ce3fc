import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { requireWholeRecord } from "./evidence.ts";
import { listed } from "./range.ts";

const options = z
  .strictObject({
    skill: z.string().min(1),
    only: z.boolean().default(false),
    except: z.array(z.string()).default([]),
    absent: z.boolean().default(false),
  })
  .refine(({ only, absent }) => !(only && absent), "only cannot go with absent")
  .refine(({ only, except }) => only || except.length === 0, "except goes with only: true");

/** A case may put a plugin's name before its skill's, as some hosts do. Events never have it. */
function isNamed(loaded: string, skill: string): boolean {
  return loaded === skill || skill.endsWith(`:${loaded}`);
}

export const skillLoadedCheck: CheckType<z.infer<typeof options>> = {
  type: "skill-loaded",
  version: 1,
  options,
  grade(evidence, { skill, only, except, absent }) {
    const loads = evidence.events.filter((event) => event.type === "skill-load");
    const others = loads.filter(
      ({ name }) => ![skill, ...except].some((one) => isNamed(name, one)),
    );
    if (only && others[0]) {
      const reason = `A skill other than ${skill} was loaded${listed([...new Set(others.map(({ name }) => name))])}.`;
      return { verdict: "fail", reason, evidence: [{ event: others[0].seq }] };
    }
    const load = loads.find(({ name }) => isNamed(name, skill));
    if (!load || only) requireWholeRecord(evidence);
    if (!load) return { verdict: absent ? "pass" : "fail", reason: `${skill} was not loaded.` };
    const reason = `${skill} was loaded${only ? ", and no other" : ""}.`;
    return { verdict: absent ? "fail" : "pass", reason, evidence: [{ event: load.seq }] };
  },
};
