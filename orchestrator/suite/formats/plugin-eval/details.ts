import * as z from "zod";

/** The name and type of the check that fails when a mock stops a session. */
export const mockTerms = "mock-terms";

/** What `aggregate-result.json` says of a suite, beyond what the suite model holds. */
export const detailsSchema = z.object({
  root: z.string(),
  evals: z.string(),
  plugins: z.array(
    z.object({ name: z.string(), version: z.string().optional(), path: z.string() }),
  ),
  cases: z.record(
    z.string(),
    z.object({
      dir: z.string(),
      source: z.string(),
      graders: z.array(
        z.object({
          name: z.string(),
          type: z.string(),
          weight: z.number(),
          config: z.record(z.string(), z.unknown()),
        }),
      ),
    }),
  ),
});
export type Details = z.infer<typeof detailsSchema>;
