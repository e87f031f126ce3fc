import * as z from "zod";

const commitSchema = z.object({
  hash: z.string(),
  subject: z.string(),
  /** All of the message after its first line. */
  body: z.string(),
  paths: z.array(z.string()),
  parents: z.array(z.string()),
  /** False when no local ref leads to it any more, as after an amend. It was made all the same. */
  kept: z.boolean(),
});
export type Commit = z.infer<typeof commitSchema>;

/** A local branch or tag, by its full name. `from` is null when created, and `to` when deleted. */
const refChangeSchema = z.object({
  ref: z.string(),
  from: z.string().nullable(),
  to: z.string().nullable(),
});
export type RefChange = z.infer<typeof refChangeSchema>;

/** What a session did to the workspace's repository. */
export const gitStateSchema = z.object({
  /** Null when the head is detached. */
  startBranch: z.string().nullable(),
  branch: z.string().nullable(),
  head: z.string().nullable(),
  refs: z.array(refChangeSchema),
  /** The commits that the session made, oldest first. */
  commits: z.array(commitSchema),
  /** Why the repository could not be read. The lists above then say nothing. */
  unreadable: z.string().optional(),
});
export type GitState = z.infer<typeof gitStateSchema>;
