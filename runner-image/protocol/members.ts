// Apart from the schemas, since the supervisor does not load zod.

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

const mebibyte = 1024 * 1024;

/** In bytes. The supervisor keeps to them to save work, and the worker holds it to them. */
export const evidenceLimits = {
  /** Of one tool's or program's output, in an event. */
  output: 32 * 1024,
  /** Of one line of a host's output. */
  line: 4 * mebibyte,
  events: 32 * mebibyte,
  stream: 16 * mebibyte,
  stderr: mebibyte,
  diff: 16 * mebibyte,
  transcript: 64 * mebibyte,
  before: 128 * mebibyte,
  workspace: 256 * mebibyte,
  /** Of a command's output, and of each file read back after it. */
  result: mebibyte,
} as const;
