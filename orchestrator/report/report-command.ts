import { InputError } from "../errors.ts";
import type { Facet } from "../stats/arms.ts";
import { withStore } from "../store/store.ts";
import { readPlan } from "../sweep/read.ts";
import { print, printJson } from "../terminal.ts";
import { compareWithEarlier } from "./across-sweeps.ts";
import { changesBetween, describeChanges, inputsOfRows } from "./changes.ts";
import { renderReport } from "./render.ts";
import { type Report, type ReportOptions, reportOnRows, reportOnSweep } from "./report.ts";
import { readTrend } from "./trend.ts";

export interface SourceFlags {
  store: string;
  rows?: string;
}

export interface ReportFlags extends SourceFlags, ReportOptions {
  format: "text" | "json" | "md" | "html" | "junit";
  by?: Facet[];
}

export function requireOneSource(id: string | undefined, { rows }: SourceFlags): void {
  if (id === undefined && rows === undefined) {
    throw new InputError("Give a sweep's id or --rows FILE. `sweepyard list` shows the ids.");
  }
  if (id !== undefined && rows !== undefined) {
    throw new InputError("Give a sweep's id or --rows FILE, and not both.");
  }
}

async function reportOnFile(file: string, flags: ReportFlags): Promise<Report> {
  const { readRowsFile } = await import("./rows-file.ts");
  const rows = await readRowsFile(file);
  const report = reportOnRows(file, rows, flags);
  const source = flags.recheckOf ?? flags.against;
  if (source === undefined) return report;
  const before = await readRowsFile(source);
  const arms = compareWithEarlier(rows, before);
  const changes = changesBetween(inputsOfRows(before), inputsOfRows(rows));
  return {
    ...report,
    cautions: [
      ...report.cautions,
      ...describeChanges(source, changes),
      "Rows files cannot show whether a case, check or host changed under the same name.",
    ],
    earlier: { source, recheck: flags.recheckOf !== undefined, changes, arms },
  };
}

function reportOnStored(id: string, flags: ReportFlags): Promise<Report> {
  return withStore(flags.store, async (store) => {
    const report = await reportOnSweep(store, await readPlan(store, id), flags);
    if (flags.format !== "html") return report;
    return { ...report, trend: await readTrend(store, id) };
  });
}

export async function reportCommand(id: string | undefined, flags: ReportFlags): Promise<void> {
  requireOneSource(id, flags);
  const isWhole = flags.format === "json" || flags.format === "html";
  const options = isWhole ? flags : { ...flags, facets: flags.by ?? [], withoutSessions: true };
  const report = await (id ? reportOnStored(id, options) : reportOnFile(flags.rows ?? "", options));
  switch (flags.format) {
    case "json":
      return printJson(report);
    case "junit":
      return print((await import("./junit.ts")).renderJunit(report));
    case "html":
      // Not through `print`: the page's policy names its script by hash, so no byte may change.
      return void process.stdout.write((await import("../viewer/page.ts")).renderHtml(report));
    default:
      return print(renderReport(report, flags.format, flags.by));
  }
}
