import { z } from "zod";
import { gitStateSchema } from "./git.ts";
import { githubStateSchema } from "./github.ts";

export const changeSchema = z.object({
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
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** The members of an attempt's evidence, a gzipped tar. */
export const evidenceMembers = {
  outcome: "outcome.json",
  events: "events.jsonl",
  /** One line for each model request, written by the gateway. */
  requests: "requests.jsonl",
  diff: "diff.patch",
  /** The host's own output. */
  stream: "stream.jsonl",
  stderr: "stderr.txt",
  /** The host's own session files. */
  transcript: "transcript/",
  /** Each of `changes`, as the agent first saw it. */
  before: "before/",
  /** Every path that differs from the fixture, `.git` included. */
  workspace: "workspace/",
} as const;
