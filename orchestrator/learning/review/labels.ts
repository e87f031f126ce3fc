import * as z from "zod";
import { verdictSchema } from "../../../graders/verdict.ts";
import { groups } from "../../stats/lists.ts";
import { keyOf } from "../../stats/rows.ts";
import { type Entry, Journal } from "../journal.ts";

export const labelValueSchema = z.enum(["defect", "expected", "exemplar", "uncertain", "skip"]);
export type LabelValue = z.infer<typeof labelValueSchema>;

const labelSchema = z.object({
  item: z.string(),
  value: labelValueSchema,
  reason: z.string(),
  /** The number of the same author's earlier label, which no longer counts. */
  withdraws: z.number().optional(),
  /** False once its author could have seen the verdict. */
  blind: z.boolean(),
  sweep: z.string(),
  session: z.string(),
  check: z.string(),
  grader: z.string(),
  judged: z.boolean(),
  verdict: verdictSchema,
  /** The seeded sample of passes held it. Only these can measure misses. */
  sampled: z.boolean(),
  /** A script played the session. */
  scripted: z.boolean(),
  /** A script's declaration stood in for the judge, so the label says nothing of any grader. */
  declared: z.boolean(),
});
export type Label = Entry<z.infer<typeof labelSchema>>;

/** By the item's id. */
export const labels = new Journal("learning/labels", labelSchema);

/** Each author's last label on each item. */
export function standingLabels(all: readonly Label[]): Label[] {
  return groups(all, ({ item, author }) => keyOf(item, author)).flatMap((own) => own.slice(-1));
}

/** A skip shows nothing, so the item can still be labelled blind. */
export function showsVerdict(own: readonly Label[]): boolean {
  return own.some(({ value }) => value !== "skip");
}
