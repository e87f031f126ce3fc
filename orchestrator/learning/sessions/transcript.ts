import { type Fields, fieldsOf, stringOf } from "../../../runner-image/hosts/fields.ts";
import { Excerpt } from "../../../runner-image/protocol/excerpt.ts";
import { parseBoundedLine } from "../../../runner-image/protocol/lines.ts";
import { InputError } from "../../errors.ts";
import { claudeCodeFormat } from "./claude-code.ts";
import { codexFormat } from "./codex.ts";
import type { Happening, Reading, SessionFormat } from "./format.ts";
import { linesOf } from "./lines.ts";
import { piFormat } from "./pi.ts";

const formats = [claudeCodeFormat, codexFormat, piFormat];

const keptOfOutput = 1000;

export interface Row extends Reading {
  line: number;
  at?: string;
  /** The user went back, and carried on without it. It was paid for all the same. */
  abandoned?: boolean;
}

/** One session file, read. */
export interface Transcript {
  format: SessionFormat;
  rows: Row[];
  /** The lines that are no JSON, or are too long or too deep to read. */
  damaged: number[];
  /** The last line, if its writer had not finished it. */
  halfWritten?: number;
}

async function formatOf(file: string, name: string): Promise<SessionFormat> {
  for await (const { text } of linesOf(file)) {
    const record = fieldsOf(parseBoundedLine(text));
    const format = formats.find((one) => one.recognises(record));
    if (format) return format;
  }
  throw new InputError(
    `${name} is no session file of Claude Code, Codex or pi: no line has one of their records. ` +
      "Give a ledger or any other file with --attach.",
  );
}

export function isRequest(row: Row): boolean {
  return !row.delegated && (row.events?.some(({ type }) => type === "request") ?? false);
}

/** The conversation that went on is the path from the last record back to a root. */
function markBranches(rows: Row[], { forksAtRequests }: SessionFormat): void {
  const byId = new Map<string, Row>();
  const parents = new Map<Row, Row | undefined>();
  let last: Row | undefined;
  for (const row of rows) {
    if (!row.node || row.delegated) continue;
    const { id, parent } = row.node;
    parents.set(row, parent === null ? undefined : (byId.get(parent) ?? last));
    byId.set(id, row);
    last = row;
  }
  const kept = new Set<Row>();
  for (let row = last; row; row = parents.get(row)) kept.add(row);
  for (const [row, parent] of parents) {
    if (!kept.has(row)) row.abandoned = !forksAtRequests || isRequest(row) || parent?.abandoned;
  }
}

function markRewinds(rows: Row[]): void {
  const turns: Row[][] = [];
  for (const row of rows) {
    if (isRequest(row)) turns.push([]);
    turns.at(-1)?.push(row);
    for (const undone of row.rewinds ? turns.splice(-row.rewinds).flat() : []) {
      undone.abandoned = true;
    }
  }
}

/** The copy lets go of the whole output, which a slice of it would keep in memory. */
function shortened(event: Happening): Happening {
  if (event.type !== "tool-result") return event;
  return { ...event, ...structuredClone(new Excerpt(keptOfOutput).add(event.output).fields) };
}

export async function readTranscript(file: string, name: string): Promise<Transcript> {
  const format = await formatOf(file, name);
  const transcript: Transcript = { format, rows: [], damaged: [] };
  const read = format.reader();
  const seen = new Set<string>();
  for await (const { number, text, tooLong, ended } of linesOf(file)) {
    if (!text && !tooLong) continue;
    const value = parseBoundedLine(text);
    const record: Fields = fieldsOf(value);
    if (record !== value) {
      if (ended) transcript.damaged.push(number);
      else transcript.halfWritten = number;
      continue;
    }
    const reading = read(record);
    reading.events &&= reading.events.map(shortened);
    // A host may write a record again, as after a compaction.
    const isRepeat = reading.node && seen.has(reading.node.id);
    if (reading.node) seen.add(reading.node.id);
    const at = stringOf(record.timestamp) || undefined;
    transcript.rows.push({ ...(isRepeat ? { call: reading.call } : reading), line: number, at });
  }
  markBranches(transcript.rows, format);
  markRewinds(transcript.rows);
  return transcript;
}
