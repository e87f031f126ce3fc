import { readFile, stat } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import * as z from "zod";
import { InputError, messageOf } from "../errors.ts";
import { isGraded, type Row, rowSchema } from "../stats/rows.ts";
import { decodeText } from "../suite/text.ts";
import { blame, whereIs } from "../suite/where.ts";
import {
  checkConsistency,
  type Located,
  withMissingChecks,
  withMissingSessions,
} from "./rows-consistency.ts";

const mostBytes = 256 * 2 ** 20;
const required = ["case", "arm", "model", "rep", "check", "verdict"];

type Fields = Record<string, unknown>;

/** The apostrophe is how a CSV export keeps a name from being run as a formula. */
const name = z.union([z.string(), z.number()]).transform((value) =>
  String(value)
    .normalize()
    .replace(/^'(?=[=+\-@＝＋－＠])/, ""),
);

function word<Shape extends z.ZodType>(shape: Shape) {
  return z.preprocess((value) => String(value).toLowerCase(), shape);
}

function number<Shape extends z.ZodType>(shape: Shape) {
  return z.preprocess((value, context) => {
    if (typeof value !== "string") return value;
    if (/^[1-9]\d{0,2},\d{3}$/.test(value)) context.addIssue("Its comma could be read two ways");
    const parsed = Number(value.replace(",", "."));
    if (Number.isNaN(parsed)) context.addIssue("It must be a number");
    return parsed;
  }, shape);
}

const { shape } = rowSchema;
const fileRowSchema = z.object({
  case: name,
  family: name.optional(),
  split: word(shape.split).default("public"),
  arm: name,
  model: name,
  rep: number(shape.rep),
  status: word(shape.status).default("completed"),
  check: name,
  axis: word(shape.axis).default("score"),
  weight: number(shape.weight).default(1),
  verdict: word(shape.verdict),
  reason: name.default(""),
  critical: word(z.stringbool()).default(false),
  scripted: word(z.stringbool()).optional(),
  preparation: name.optional(),
  dimensions: shape.dimensions,
});

const columnOf = (heading: string) => heading.trim().toLowerCase();

function rowAt(file: string, line: number, written: Fields): Row {
  const fields: Fields = {};
  for (const [heading, cell] of Object.entries(written)) {
    const value = typeof cell === "string" ? cell.trim() : cell;
    if (value !== "" && value !== null) fields[columnOf(heading)] = value;
  }
  const { data, error } = fileRowSchema.safeParse(fields);
  if (data) {
    const verdict = isGraded(data.status) || data.verdict === "n/a" ? data.verdict : "unknown";
    return { ...data, family: data.family ?? data.case, verdict };
  }
  const [issue] = error.issues;
  const column = String(issue?.path[0]);
  const fault =
    column in fields
      ? `${column} is ${JSON.stringify(fields[column])}. ${issue?.message}.`
      : `${column} is empty. Every row needs ${required.join(", ")}.`;
  throw new InputError(`${file}:${line}: ${fault}`);
}

function fromJsonLines(file: string, text: string): Located<Fields>[] {
  const objectSchema = z.record(z.string(), z.unknown());
  return text.split("\n").flatMap((written, index) => {
    if (written.trim() === "") return [];
    try {
      return { line: index + 1, value: objectSchema.parse(JSON.parse(written)) };
    } catch (cause) {
      throw new InputError(`${file}:${index + 1}: each line must be one JSON object.`, { cause });
    }
  });
}

/** The header is the first line that names the required columns, and it shows the separator. */
function findHeader(file: string, text: string): { line: number; delimiter: string } {
  const candidates = text.split("\n", 100).flatMap((written, index) =>
    [",", ";", "\t", "|"].map((delimiter) => {
      const columns = written.replaceAll('"', "").split(delimiter).map(columnOf);
      return {
        line: index + 1,
        delimiter,
        lacks: required.filter((one) => !columns.includes(one)),
      };
    }),
  );
  const best = candidates.reduce((a, b) => (b.lacks.length < a.lacks.length ? b : a));
  if (best.lacks.length === 0) return best;
  throw new InputError(
    `${file}:${best.line}: the header lacks ${best.lacks.join(", ")}. ` +
      `A rows file is CSV or JSON Lines, with at least ${required.join(", ")}.`,
  );
}

function fromCsv(file: string, text: string): Located<Fields>[] {
  const { line: from_line, delimiter } = findHeader(file, text);
  const records: Located<string[]>[] = [];
  try {
    parse(text, {
      delimiter,
      from_line,
      trim: delimiter !== "\t",
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record: (value, { lines }) => void records.push({ line: lines, value }),
    });
  } catch (cause) {
    throw new InputError(`${file}: ${messageOf(cause)}.`, { cause });
  }
  const columns = records[0]?.value.map(columnOf) ?? [];
  const twice = columns.find((one, at) => one in fileRowSchema.shape && columns.indexOf(one) < at);
  if (twice) throw new InputError(`${file}:${from_line}: two columns are named ${twice}.`);
  const isHeader = (cells: string[]) => cells.every((cell, at) => columnOf(cell) === columns[at]);
  return records
    .filter(({ value }) => !isHeader(value))
    .map(({ line, value }) => {
      if (value.slice(columns.length).some(Boolean)) {
        throw new InputError(`${file}:${line}: the row has more cells than the header has names.`);
      }
      return { line, value: Object.fromEntries(columns.map((one, at) => [one, value[at] ?? ""])) };
    });
}

function parseRows(file: string, text: string): Row[] {
  const records = text.trimStart().startsWith("{")
    ? fromJsonLines(file, text)
    : fromCsv(file, text);
  if (records.length === 0) throw new InputError(`${file} has no rows.`);
  const rows = records.map(({ line, value }) => ({ line, value: rowAt(file, line, value) }));
  checkConsistency(file, rows);
  return withMissingSessions(withMissingChecks(rows.map(({ value }) => value)));
}

/** Reads CSV or JSON Lines, in UTF-8. */
export async function readRowsFile(file: string): Promise<Row[]> {
  const where = whereIs(file);
  const refuse = (fault: unknown) => Promise.reject(blame(where, fault));
  const { size } = await stat(file).catch(refuse);
  if (size > mostBytes) throw where.error("A rows file may have at most 256 MiB.");
  return parseRows(file, decodeText(await readFile(file).catch(refuse), where));
}
