import * as z from "zod";

const tokens = z.number().int().nonnegative();

/** Disjoint buckets: `input` leaves out cached tokens, and `output` includes reasoning. */
export const usageSchema = z.object({
  input: tokens,
  cacheRead: tokens,
  cacheWrite: tokens,
  output: tokens,
});
export type Usage = z.infer<typeof usageSchema>;
