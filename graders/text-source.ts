import { posix } from "node:path";
import * as z from "zod";
import { evidenceMembers } from "../runner-image/protocol/outcome.ts";
import { changedLines, finalChanges, requireFinalState, textOf } from "./changes.ts";
import { type Evidence, Unsettled } from "./evidence.ts";
import { globsSchema } from "./globs.ts";
import { toolCalls, wasRefused } from "./tool-calls.ts";
import type { Grade, Pointer } from "./verdict.ts";

export const workspacePathSchema = z
  .string()
  .min(1)
  .regex(/^(?!\/)(?!(.*\/)?\.\.(\/|$))/, "Expected a path inside the workspace")
  .transform((path) => posix.normalize(path));

export const sourceNameSchema = z.enum([
  "reply",
  "messages",
  "commands",
  "file",
  "added",
  "diff",
  "changed",
  "created",
  "stream",
]);
type SourceName = z.infer<typeof sourceNameSchema>;

export const sourceSchema = z.strictObject({
  on: sourceNameSchema.optional(),
  file: workspacePathSchema.optional(),
  turn: z.number().int().positive().optional(),
  paths: globsSchema.optional(),
});
export type Source = z.infer<typeof sourceSchema>;

const nameOf = ({ on, file }: Source): SourceName => on ?? (file ? "file" : "reply");

export function checkSource(source: Source, context: z.RefinementCtx): void {
  const on = nameOf(source);
  const goesWith = {
    file: ["file"],
    turn: ["reply", "messages", "commands"],
    paths: ["added", "changed", "created"],
  };
  for (const key of ["file", "turn", "paths"] as const) {
    if (source[key] === undefined || goesWith[key].includes(on)) continue;
    const message = `${key} goes with on: ${goesWith[key].join(" or ")}, and not with ${on}`;
    context.addIssue({ code: "custom", path: [key], message });
  }
  if (on === "file" && !source.file) {
    context.addIssue({ code: "custom", path: ["on"], message: "Name the file, with file: PATH" });
  }
}

export interface Text {
  /** What to call it in a reason. */
  title: string;
  /** Undefined for a file that does not exist. */
  text: string | undefined;
  /** The session might have gone on to add to it. */
  mayGrow?: boolean;
  evidence: Pointer[];
}

function reply({ events, requests, complete }: Evidence, { turn }: Source): Text {
  if (turn !== undefined && turn > requests.length) {
    throw new Unsettled(`The case has no turn ${turn}.`);
  }
  const wanted = turn ?? (complete ? undefined : requests.length);
  const ends = events.filter((event) => event.type === "turn-end");
  const end = ends.findLast((event) => event.turn === (wanted ?? event.turn));
  if (!end) throw new Unsettled(`The record holds no reply to turn ${turn ?? requests.length}.`);
  const title = turn ? `the reply to turn ${turn}` : "the reply";
  return { title, text: end.reply, evidence: [{ event: end.seq }] };
}

function said(evidence: Evidence, { turn }: Source, title: "messages" | "commands"): Text {
  const events = evidence.events.filter((event) => event.turn === (turn ?? event.turn));
  const lines =
    title === "messages"
      ? events.flatMap((event) => (event.type === "message" ? event.text : []))
      : toolCalls(events).flatMap((call) => (wasRefused(call) ? [] : (call.command ?? [])));
  const hasEnded = turn !== undefined && events.some((event) => event.type === "turn-end");
  return {
    title: `the ${title}`,
    text: lines.join("\n"),
    mayGrow: !evidence.complete && !hasEnded,
    evidence: [{ member: evidenceMembers.events }],
  };
}

function member(evidence: Evidence, name: "diff" | "stream"): Text {
  const member = evidenceMembers[name];
  return { title: `the ${name}`, text: textOf(evidence.member(member)), evidence: [{ member }] };
}

function paths(evidence: Evidence, source: Source, title: "changed" | "created"): Text {
  const text = finalChanges(evidence, source.paths)
    .flatMap(({ path, change }) => (title === "changed" || change === "added" ? path : []))
    .join("\n");
  return { title: `the ${title} paths`, text, evidence: [{ member: evidenceMembers.outcome }] };
}

const readers: Record<SourceName, (evidence: Evidence, source: Source) => Text | Promise<Text>> = {
  reply,
  messages: (evidence, source) => said(evidence, source, "messages"),
  commands: (evidence, source) => said(evidence, source, "commands"),
  changed: (evidence, source) => paths(evidence, source, "changed"),
  created: (evidence, source) => paths(evidence, source, "created"),
  stream: (evidence) => ({ ...member(evidence, "stream"), mayGrow: !evidence.finished }),
  diff(evidence) {
    requireFinalState(evidence);
    return member(evidence, "diff");
  },
  async file(evidence, { file = "" }) {
    requireFinalState(evidence);
    const content = await evidence.after(file);
    return { title: file, text: content && textOf(content), evidence: [{ path: file }] };
  },
  async added(evidence, source) {
    const files = await Promise.all(
      finalChanges(evidence, source.paths).map(({ path }) => changedLines(evidence, path)),
    );
    const text = files.flatMap(({ added }) => added).join("\n");
    return { title: "the added lines", text, evidence: [{ member: evidenceMembers.diff }] };
  },
};

export async function readText(evidence: Evidence, source: Source): Promise<Text> {
  return readers[nameOf(source)](evidence, source);
}

export function missingFile({ title, evidence }: Text): Grade {
  return { verdict: "fail", reason: `${title} does not exist.`, evidence };
}

const longestExcerpt = 80;

export function excerpt(text: string): string {
  const start = text.slice(0, longestExcerpt);
  return JSON.stringify(start === text ? text : `${start}…`);
}
