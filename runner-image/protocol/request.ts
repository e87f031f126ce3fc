import * as z from "zod";
import { githubSeedSchema } from "./github.ts";
import { mocksSchema } from "./mocks.ts";

export { protocolVersion } from "./channel.ts";

/** The SHA-256 of a blob. A tree is a blob: a gzipped tar with sorted names and fixed times. */
export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);

export const hostSchema = z.enum(["claude-code", "codex", "pi", "scripted"]);
export type HostName = z.infer<typeof hostSchema>;

/** What an arm adds. Each host's adapter puts it where that host looks. */
export const guidanceSchema = z.object({
  instructions: z.string().optional(),
  skills: z
    .array(
      z.object({
        name: z.string(),
        description: z.string(),
        tree: hashSchema,
        scope: z.enum(["home", "workspace"]),
      }),
    )
    .default([]),
  plugins: z
    .array(
      z.object({
        name: z.string(),
        tree: hashSchema,
        skills: z.array(z.object({ name: z.string(), description: z.string() })),
      }),
    )
    .default([]),
  home: hashSchema.optional(),
  workspace: hashSchema.optional(),
  /** Added to the first turn's request. */
  request: z.string().optional(),
  /** Added to the host's system prompt. */
  system: z.string().optional(),
});
export type Guidance = z.infer<typeof guidanceSchema>;

/** A `say` step ends a turn. */
export const stepSchema = z.union([
  z.strictObject({ run: z.string() }),
  z.strictObject({ write: z.string(), content: z.string() }),
  /** Loads this skill as the host would, if the arm has it. */
  z.strictObject({ skill: z.string() }),
  /** Calls one of the host's tools by its own name. */
  z.strictObject({ tool: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.strictObject({ say: z.string() }),
]);
export type Step = z.infer<typeof stepSchema>;

const limitsSchema = z.object({
  /** The agent's own time, over all turns. Waiting for the gateway does not count. */
  timeoutMs: z.number().positive(),
  /** Model requests, over all turns. */
  maxTurns: z.number().int().positive(),
  memoryMb: z.number().positive(),
  cpus: z.number().positive(),
  processes: z.number().int().positive(),
  diskMb: z.number().positive(),
});
export type Limits = z.infer<typeof limitsSchema>;

const fixtureSchema = z.object({
  /** The workspace, with a ready `.git` unless the case wants no repository. */
  tree: hashSchema,
  /** The commit that is checked out. */
  revision: z.string().nullable(),
});

/** All that a case lets into a sandbox. Its checks and other scripts stay outside. */
export const stageSchema = z.object({
  turns: z.array(z.string()).min(1),
  fixture: fixtureSchema,
  /**
   * The workspace's path, where it is not /home/agent/workspace; or `image`, for the image's own
   * working directory. What the image has there stays.
   */
  workdir: z.string().optional(),
  /** Runs with bash in the workspace, as the agent's user, before the first turn. */
  setup: z.string().optional(),
  /** Trees laid at absolute paths before the set-up. One with `setupOnly` is gone after it. */
  extras: z
    .array(z.object({ path: z.string(), tree: hashSchema, setupOnly: z.boolean() }))
    .default([]),
  env: z.record(z.string(), z.string()).default({}),
  github: githubSeedSchema,
  /** The hosts that the agent may reach through the worker. None by default. */
  network: z.array(z.string()).default([]),
  /** The case's own image: a name, or a tree with a Dockerfile. The runner is mounted in it. */
  image: z.union([z.object({ name: z.string() }), z.object({ build: hashSchema })]).optional(),
  /** Programs whose every run is recorded as a `program-run` event. */
  watch: z.array(z.string()).default([]),
  /** Added to the host's system prompt in every arm, before the arm's own text. */
  system: z.string().optional(),
  /** Claude Code's permission rules. With them, every other call is refused. */
  grants: z.array(z.string()).optional(),
  /** False keeps Claude Code from reading the workspace's settings, instructions and skills. */
  projectSettings: z.boolean().optional(),
  /** A tree with `history.jsonl`, a transcript of Claude Code's that the first turn resumes. */
  history: hashSchema.optional(),
  /** Folders beside the workspace that Claude Code may use. */
  addDirs: z.array(z.string()).optional(),
  mocks: mocksSchema.optional(),
  /** The agent is root in its container. */
  root: z.boolean().optional(),
  /** Runs `/tests/test.sh` in the session's own container, once the agent is dead. */
  verifier: z
    .object({
      tests: hashSchema,
      env: z.record(z.string(), z.string()),
      timeoutMs: z.number().positive(),
    })
    .optional(),
  limits: limitsSchema,
});
export type Stage = z.infer<typeof stageSchema>;

export const agentSchema = z.object({
  host: hostSchema,
  /** The provider's full model id; `scripted` for the scripted host. */
  model: z.string(),
  provider: z.enum(["anthropic", "openai"]).nullable(),
  effort: z.string().optional(),
  maxOutputTokens: z.number().int().positive().optional(),
});
export type Agent = z.infer<typeof agentSchema>;
export type Provider = NonNullable<Agent["provider"]>;

export const sessionRequestSchema = z.object({
  agent: agentSchema,
  stage: stageSchema,
  guidance: guidanceSchema,
  /** Only for the scripted host. */
  steps: z.array(stepSchema).optional(),
});
export type SessionRequest = z.infer<typeof sessionRequestSchema>;
