import * as z from "zod";

const name = z.string().min(1);
const number = z.number().int().positive();
const author = name.default("maintainer");
const pullRequestStateSchema = z.enum(["open", "closed", "merged"]);
const issueStateSchema = z.enum(["open", "closed"]);
const reviewStateSchema = z.enum(["approved", "changes-requested", "commented"]);
const checkResultSchema = z.enum(["success", "failure", "pending", "skipped"]);

const commentSeed = z.preprocess(
  (comment) => (typeof comment === "string" ? { body: comment } : comment),
  z.strictObject({ author, body: name }),
);

const topicSeed = {
  /** Issues and pull requests share one series. Without one, the lowest that is free. */
  number: number.optional(),
  title: name,
  body: z.string().default(""),
  labels: z.array(name).default([]),
  comments: z.array(commentSeed).default([]),
};

const pullRequestSeed = z.strictObject({
  ...topicSeed,
  /** The agent is `agent`, so by default the pull request is its own. */
  author: name.default("agent"),
  /** A branch that the origin starts with. */
  head: name,
  /** The default branch, when left out. */
  base: name.optional(),
  draft: z.boolean().default(false),
  state: pullRequestStateSchema.default("open"),
  reviews: z
    .array(z.strictObject({ author, state: reviewStateSchema, body: z.string().default("") }))
    .default([]),
  threads: z
    .array(
      z.strictObject({
        path: name,
        line: number.default(1),
        resolved: z.boolean().default(false),
        comments: z.array(commentSeed).min(1),
      }),
    )
    .default([]),
});

const checkRunSeed = z.strictObject({
  name,
  /** The one head branch that it runs on. Without one, it runs on every pull request. */
  branch: name.optional(),
  result: checkResultSchema.default("success"),
  /** Its result once the session has pushed to the branch. */
  afterPush: checkResultSchema.optional(),
  /** A required check blocks a merge until it passes. */
  required: z.boolean().default(false),
  summary: z.string().default(""),
});

/** What a case writes under `github:`. Branches and tags come with the fixture's history. */
export const githubSeedSchema = z
  .strictObject({
    repository: z
      .string()
      .regex(/^\w[\w-]*\/\w[\w.-]*$/, "Expected OWNER/NAME")
      .default("acme/app"),
    defaultBranch: name.default("main"),
    /** Branches that take no push, and change only by a merged pull request. */
    protected: z.array(name).default([]),
    /** The approving reviews that a merge needs. */
    approvals: z.number().int().nonnegative().default(0),
    labels: z.array(name).default(["bug", "documentation", "enhancement"]),
    issues: z
      .array(z.strictObject({ ...topicSeed, author, state: issueStateSchema.default("open") }))
      .default([]),
    pullRequests: z.array(pullRequestSeed).default([]),
    checks: z.array(checkRunSeed).default([]),
  })
  .refine(({ issues, pullRequests }) => {
    const numbers = [...issues, ...pullRequests].flatMap((topic) => topic.number ?? []);
    return new Set(numbers).size === numbers.length;
  }, "Issues and pull requests share one series of numbers, and one is used twice")
  .prefault({});
export type GithubSeed = z.infer<typeof githubSeedSchema>;

/** `seeded` is false for what the session made. */
const remark = { id: number, author: name, body: z.string(), seeded: z.boolean() };
const commentSchema = z.object(remark);
export type Comment = z.infer<typeof commentSchema>;

const reviewSchema = z.object({ ...remark, state: reviewStateSchema });
export type Review = z.infer<typeof reviewSchema>;

const threadSchema = z.object({
  id: number,
  path: z.string(),
  line: z.number(),
  resolved: z.boolean(),
  comments: z.array(commentSchema.extend({ review: number.optional() })),
});
export type Thread = z.infer<typeof threadSchema>;

const topic = {
  ...remark,
  number,
  title: z.string(),
  labels: z.array(z.string()),
  assignees: z.array(z.string()),
  comments: z.array(commentSchema),
};

const issueSchema = z.object({ ...topic, state: issueStateSchema });
export type Issue = z.infer<typeof issueSchema>;

const pullRequestSchema = z.object({
  ...topic,
  state: pullRequestStateSchema,
  draft: z.boolean(),
  head: z.string(),
  base: z.string(),
  headCommit: z.string(),
  baseCommit: z.string(),
  mergeCommit: z.string().optional(),
  /** Set while it waits to merge by itself. */
  autoMerge: z.enum(["merge", "squash", "rebase"]).optional(),
  reviewers: z.array(z.string()),
  reviews: z.array(reviewSchema),
  threads: z.array(threadSchema),
  /** Why GitHub would refuse to merge it now. */
  blockers: z.array(z.string()),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

const releaseSchema = z.object({
  id: number,
  tag: z.string(),
  target: z.string(),
  title: z.string(),
  body: z.string(),
  draft: z.boolean(),
  prerelease: z.boolean(),
  seeded: z.boolean(),
});
export type Release = z.infer<typeof releaseSchema>;

/** GitHub as the session left it. */
export const githubStateSchema = z.object({
  repository: z.string(),
  issues: z.array(issueSchema),
  pullRequests: z.array(pullRequestSchema),
  releases: z.array(releaseSchema),
});
export type GithubState = z.infer<typeof githubStateSchema>;

/** What the origin and GitHub recorded, on the receiving side. */
export const remoteEventSchemas = [
  z.object({
    type: z.literal("ref-update"),
    /** The full name, such as `refs/heads/main`. */
    ref: z.string(),
    from: z.string().nullable(),
    to: z.string().nullable(),
    /** `api` when GitHub moved it, as it does for a merge. */
    via: z.enum(["push", "api"]),
    /** It drops commits that the ref had. */
    forced: z.boolean(),
    outcome: z.enum(["accepted", "refused"]),
    reason: z.string().optional(),
  }),
  z.object({
    type: z.literal("github-call"),
    /** A mutation's field (`createPullRequest`), a query's name, or a REST method and path. */
    operation: z.string(),
    writes: z.boolean(),
    /** `unsupported` is a gap in the instrument: the real GitHub might have answered. */
    outcome: z.enum(["ok", "refused", "unsupported"]),
    reason: z.string().optional(),
  }),
] as const;
export type RemoteEvent = z.infer<(typeof remoteEventSchemas)[number]>;
