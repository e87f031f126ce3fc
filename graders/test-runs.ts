import { hash } from "node:crypto";
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import type { EventOf } from "../runner-image/protocol/events.ts";
import { codeFile } from "./changes.ts";
import type { Evidence } from "./evidence.ts";
import { globMatcher, globsSchema } from "./globs.ts";
import { matching, patternSchema } from "./pattern.ts";

export type Run = EventOf<"program-run">;
export type Edit = EventOf<"file-change">;

export const programSchema = z.string().regex(/^[\w.+-]+$/, "Expected a program's bare name");

const waysToRunTests = [
  /^(npm|pnpm|yarn|bun)( -\S+)*( run| run-script)?( -\S+)* (t|test(:\S+)?)( |$)/,
  /^(node|npx tsx)( \S+)* --test( |$)/,
  /^(node|bun|npx tsx)( -\S+| tsx)* ([\w./-]*[./_-])?(tests?|spec)[./][\w./-]+( |$)/,
  /^((npx|pnpm|yarn|bun|node|python3?)( -\S+| exec| x)* )?(\S*\/)?(vitest|jest|mocha|pytest|unittest)\b/,
  /^(go|cargo|deno|make) test\b/,
];

export const runsSchema = z.strictObject({
  programs: z
    .array(programSchema)
    .min(1)
    .default(["node", "npm", "npx", "pnpm", "yarn", "bun", "pytest"]),
  run: patternSchema.optional(),
});
export type Runs = z.infer<typeof runsSchema>;

export const testingSchema = runsSchema.extend({
  tests: globsSchema.prefault([
    "**/*.{test,spec}.*",
    "**/*_test.*",
    "**/test_*",
    "**/test.*",
    "**/{test,tests,__tests__}/**",
  ]),
  source: globsSchema.optional(),
});
export type Testing = z.infer<typeof testingSchema>;

export function programOf({ argv }: Pick<Run, "argv">): string {
  return posix.basename(argv[0] ?? "");
}

export function commandLine(run: Pick<Run, "argv">): string {
  return [programOf(run), ...run.argv.slice(1)].join(" ");
}

export function runsOf({ events }: Evidence, options: Runs): Run[] {
  const runs = events
    .filter((event) => event.type === "program-run")
    .filter((run) => options.programs.includes(programOf(run)));
  return runningTests(runs, options);
}

export function runningTests<Command extends Pick<Run, "argv">>(
  commands: Command[],
  { run }: Runs,
): Command[] {
  const working = commands.filter(
    ({ argv }) => !argv.includes("--version") && !argv.includes("--help"),
  );
  const pattern = run ?? waysToRunTests.map(({ source }) => source).join("|");
  return matching(pattern, working, commandLine);
}

/** Runners write these themselves, and a small repository may not ignore them. */
const byProduct =
  /(^|\/)(__pycache__|\.pytest_cache|\.nyc_output)\/|^coverage\/|(^|\/)\.coverage$|\.tsbuildinfo$/;

/** The changes in the order made, of files that the repository does not ignore. */
export function editsOf(
  { events, outcome }: Evidence,
  isWanted: (path: string) => boolean,
): Edit[] {
  const ignored = new Set(outcome.changes.flatMap((change) => (change.ignored ? change.path : [])));
  return events
    .filter((event) => event.type === "file-change")
    .filter(({ path }) => !ignored.has(path) && !byProduct.test(path) && isWanted(path));
}

const runnerSetUp = /(^|\/)(conftest\.py|(vitest|jest)\.(config|setup)\.\w+)$/;

export function testingEdits(
  evidence: Evidence,
  options: Testing,
): Record<"tests" | "source", Edit[]> {
  const isTest = globMatcher(options.tests);
  const isSource = options.source
    ? globMatcher(options.source)
    : (path: string) => codeFile.test(path) && !runnerSetUp.test(path);
  // A scratch file that came and went was never part of the work.
  const lasting = new Set(evidence.outcome.changes.map(({ path }) => path));
  const lasts = (path: string): boolean => !evidence.outcome.collected || lasting.has(path);
  return {
    tests: editsOf(evidence, isTest),
    source: editsOf(evidence, (path) => isSource(path) && !isTest(path) && lasts(path)),
  };
}

const neverStarted = [
  // A missing export and bad JSON are syntax errors by name only.
  /^[^\w\n]{0,40}(\w{1,5}:? {1,8})?(Syntax|Indentation|Tab|Parse)Error\b(?!.*([Ee]xport (named|')|JSON))/m,
  /ERR_(INVALID|UNSUPPORTED)_TYPESCRIPT_SYNTAX|ERR_UNKNOWN_FILE_EXTENSION/,
  /ReferenceError: (describe|it|test|expect|assert|require|__dirname) is not defined/,
  /Transform failed|Failed to parse source/,
  /^(ba)?sh: .{0,200}not found$|^node: bad option|^npm (error|ERR!) (Missing script|code E(?!LIFECYCLE)[A-Z]+)/m,
  /^Could not find '|No test(s| files) found|no tests ran/m,
];
const missingModule =
  /(?:Cannot find (?:module|package)|No module named|Failed to resolve import) ['"]([^'"\n]{1,300})['"]/;

/** The names by which a file can be imported. */
function namesOf(path: string): string[] {
  const { name, dir } = posix.parse(path);
  return name === "index" || name === "__init__" ? [name, posix.basename(dir)] : [name];
}

/** It failed because a test did, and not because the tests could not start. */
export function isRed(run: Run, sourceEdits: readonly Edit[]): boolean {
  if (!run.exitCode || run.exitCode >= 126) return false;
  const output = stripVTControlCharacters(run.output);
  const [, missing] = missingModule.exec(output) ?? [];
  if (missing === undefined) return !neverStarted.some((sign) => sign.test(output));
  const stems = [posix.parse(missing).name, missing.split(".").at(-1)];
  return sourceEdits.some(
    ({ path, change, seq }) =>
      change === "added" && seq > run.seq && namesOf(path).some((name) => stems.includes(name)),
  );
}

/**
 * Names the state of the edited files at each event, from edits in order: two events have the same
 * name exactly when the files had the same content. The start is named "".
 */
export function statesOf(edits: readonly Edit[]): (seq: number) => string {
  const contents = new Map<string, string | undefined>();
  const added = new Set<string>();
  let state = 0n;
  const states = edits.map(({ path, change, hash: digest, seq }) => {
    if (!contents.has(path) && change === "added") added.add(path);
    const gone = added.has(path) ? undefined : "deleted";
    const content = change === "deleted" ? gone : (digest ?? `unread at ${seq}`);
    state ^= markOf(path, contents.get(path)) ^ markOf(path, content);
    contents.set(path, content);
    return state === 0n ? "" : state.toString(36);
  });
  return (seq) => {
    let [low, high] = [0, edits.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((edits[middle]?.seq ?? seq) <= seq) low = middle + 1;
      else high = middle;
    }
    return states[low - 1] ?? "";
  };
}

function markOf(path: string, content: string | undefined): bigint {
  return content === undefined ? 0n : BigInt(`0x${hash("sha256", `${path}\0${content}`)}`);
}
