import * as z from "zod";
import type { Store } from "../../store/store.ts";
import { Journal } from "../journal.ts";
import { readRevision, subjectOf } from "./revisions.ts";

const outcomeSchema = z.object({
  scope: z.string(),
  revision: z.number().int().positive(),
  kind: z.string(),
  /** What shows it: a pull request, an imported session, an incident. */
  evidence: z.string(),
});

/** What came of a revision in real use. Nothing acts on these. */
export const outcomes = new Journal("learning/outcomes", outcomeSchema);

export async function addOutcome(store: Store, outcome: z.infer<typeof outcomeSchema>) {
  await readRevision(store, outcome.scope, outcome.revision);
  return outcomes.append(store, subjectOf(outcome.scope), () => outcome);
}
