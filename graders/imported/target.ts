import * as z from "zod";
import { evidenceMembers } from "../../runner-image/protocol/outcome.ts";
import { requireFinalState, textOf } from "../changes.ts";
import type { Evidence } from "../evidence.ts";
import { timedGlob } from "../globs.ts";
import { readText, type Text, workspacePathSchema } from "../text-source.ts";

/** What a `claude plugin eval` grader can look at. */
export const targetSchema = z.union([
  z.enum(["last_message", "trace", "files", "mock_calls"]),
  z.strictObject({
    source: z.literal("file"),
    path: workspacePathSchema,
    /** The path is a glob over the files that the session added or modified. */
    glob: z.boolean().optional(),
    /** A file that does not exist reads as empty, where by default the check fails. */
    missing: z.literal("empty").optional(),
  }),
]);
export type Target = z.infer<typeof targetSchema>;

/** That runner's globs have `*`, `**` and `?`. Brackets and braces are part of a name. */
export function pathMatcher(glob: string): (path: string) => boolean {
  const escaped = glob.replace(/^\.\//, "").replace(/[^\w\s/*?.-]/g, "\\$&");
  return timedGlob(escaped, { dot: true });
}

/** Ignored files count, as reports and findings often are. */
export function createdPaths(evidence: Evidence): string[] {
  requireFinalState(evidence);
  return evidence.outcome.changes.flatMap(({ path, change }) => (change === "added" ? path : []));
}

function mockCalls({ events, complete }: Evidence): Text {
  const calls = events.filter((event) => event.type === "mock-call");
  const lines = calls.map(({ server, tool, input, output, verdict }) => {
    const isError = verdict !== "ok" || undefined;
    return JSON.stringify({ tool: `mcp__${server}__${tool}`, input, output, isError, verdict });
  });
  const evidence = calls.map(({ seq }) => ({ event: seq }));
  return { title: "the mocked calls", text: lines.join("\n"), mayGrow: !complete, evidence };
}

async function matchingFiles(evidence: Evidence, glob: string): Promise<Text> {
  requireFinalState(evidence);
  const matches = pathMatcher(glob);
  const paths = evidence.outcome.changes.flatMap(({ path, change }) =>
    change !== "deleted" && matches(path) ? path : [],
  );
  const files = await Promise.all(paths.map((path) => evidence.after(path)));
  const text = paths.length > 0 ? files.map(textOf).join("\n") : undefined;
  return { title: glob, text, evidence: paths.map((path) => ({ path })) };
}

export async function readTarget(evidence: Evidence, target: Target): Promise<Text> {
  if (target === "last_message") return readText(evidence, { on: "reply" });
  if (target === "trace") return readText(evidence, { on: "stream" });
  if (target === "mock_calls") return mockCalls(evidence);
  if (target === "files") {
    const text = createdPaths(evidence).join("\n");
    return { title: "the created paths", text, evidence: [{ member: evidenceMembers.outcome }] };
  }
  const { path, glob, missing } = target;
  const read = await (glob ? matchingFiles(evidence, path) : readText(evidence, { file: path }));
  return missing ? { ...read, text: read.text ?? "" } : read;
}
