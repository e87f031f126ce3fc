import * as z from "zod";
import { gitStateSchema } from "./git.ts";
import { githubStateSchema } from "./github.ts";

const changeSchema = z.object({
  path: z.string(),
  change: z.enum(["added", "modified", "deleted"]),
  /** The repository's own rules ignore it, as they do build output. */
  ignored: z.boolean().optional(),
});
export type Change = z.infer<typeof changeSchema>;

/** How a session ended, and the state that it left. Stored in its evidence as `outcome.json`. */
export const outcomeSchema = z.object({
  end: z.enum([
    "finished",
    "timeout",
    "turn-limit",
    "memory",
    "disk",
    /** The worker stopped it. */
    "stopped",
    "setup-failed",
    "host-failed",
    "sandbox-failed",
  ]),
  detail: z.string().optional(),
  /** False when the sandbox died first: the events hold, but the state below says nothing. */
  collected: z.boolean(),
  agentMs: z.number(),
  /** Against the workspace as the agent first saw it, leaving out `.git`. */
  changes: z.array(changeSchema),
  /** The fixture's paths that are gone. With `workspace/` they give the final workspace. */
  removed: z.array(z.string()),
  /** The arm's files that the session altered; those in the home start with `~/`. */
  guidanceChanged: z.array(z.string()),
  /** The members of the evidence that hit a size limit. */
  cut: z.array(z.string()),
  git: gitStateSchema.optional(),
  github: githubStateSchema.optional(),
  /** What the stage's verifier gave. The rewards are the files in /logs/verifier. */
  verifier: z
    .object({
      /** Null when it ran out of time. */
      exitCode: z.number().int().nullable(),
      output: z.string(),
      rewardJson: z.string().optional(),
      rewardText: z.string().optional(),
    })
    .optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export { evidenceMembers } from "./members.ts";
