import type { Row } from "../stats/rows.ts";
import { jsonText, plainText } from "../terminal.ts";
import { holdoutNotice } from "./selection.ts";

/** The exported columns, in order, with their Parquet types. */
const columnTypes = {
  case: "STRING",
  family: "STRING",
  split: "STRING",
  arm: "STRING",
  model: "STRING",
  rep: "INT32",
  status: "STRING",
  check: "STRING",
  axis: "STRING",
  weight: "DOUBLE",
  verdict: "STRING",
  reason: "STRING",
  critical: "BOOLEAN",
  preparation: "STRING",
  session: "STRING",
  scripted: "BOOLEAN",
} as const;

type Result = Row & { scripted: boolean };
const columns = Object.keys(columnTypes) as (keyof typeof columnTypes)[];

export type ResultsFormat = keyof typeof encoders;

/** A reason can quote the request or the reply. */
export function withholdingHoldout(row: Row): Row {
  return row.split === "holdout" ? { ...row, reason: holdoutNotice } : row;
}

const encoders = {
  async jsonl(results: Result[]): Promise<string> {
    return results.map((result) => `${jsonText(result)}\n`).join("");
  },

  async csv(results: Result[]): Promise<string> {
    const { stringify } = await import("csv-stringify/sync");
    return stringify(results, {
      header: true,
      columns,
      escape_formulas: true,
      // Unquoted, a semicolon or a tab would start a new cell in some spreadsheets.
      quoted_match: /[;\t]/,
      cast: { boolean: String, string: (text) => plainText(text).trim() },
    });
  },

  async parquet(results: Result[]): Promise<Buffer> {
    const { parquetWriteBuffer } = await import("hyparquet-writer");
    const columnData = columns.map((name) => ({
      name,
      type: columnTypes[name],
      data: results.map((result) => result[name] ?? null),
    }));
    return Buffer.from(parquetWriteBuffer({ columnData }));
  },
};

export function encodeResults(results: Result[], format: ResultsFormat): Promise<string | Buffer> {
  return encoders[format](results);
}
