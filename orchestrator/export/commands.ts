import { writeFile } from "node:fs/promises";
import { counted } from "../../graders/counted.ts";
import { InputError, messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { scriptedModels } from "../plan/scripted.ts";
import { readSweepRows } from "../report/sweep-rows.ts";
import { type Store, withStore } from "../store/store.ts";
import { countedAttempts } from "../sweep/counted.ts";
import { readPlan, readReceipts } from "../sweep/read.ts";
import { printJson, tell } from "../terminal.ts";
import { encodeResults, type ResultsFormat, withholdingHoldout } from "./results.ts";
import { holdoutCases, type Selection, selector, withheldReceipt } from "./selection.ts";

export interface ReadFlags extends Selection {
  store: string;
  holdout?: boolean;
}

export function withSweep<Result>(
  id: string,
  flags: Pick<ReadFlags, "store">,
  use: (store: Store, plan: Plan) => Promise<Result>,
): Promise<Result> {
  return withStore(flags.store, async (store) => use(store, await readPlan(store, id)));
}

export function receiptsCommand(id: string, flags: ReadFlags): Promise<void> {
  return withSweep(id, flags, async (store, plan) => {
    const picked = selector(plan, flags);
    const receipts = await readReceipts(store, plan);
    const counts = new Set(countedAttempts(plan, receipts));
    const withheld = flags.holdout ? new Set() : holdoutCases(plan);
    for (const receipt of receipts.filter(picked)) {
      const shown = withheld.has(receipt.case) ? withheldReceipt(receipt) : receipt;
      printJson({ ...shown, counted: counts.has(receipt) });
    }
  });
}

export interface ResultsFlags extends ReadFlags {
  format: ResultsFormat;
  out?: string;
}

export function resultsCommand(id: string, flags: ResultsFlags): Promise<void> {
  const { format, out, holdout } = flags;
  if (format === "parquet" && !out && process.stdout.isTTY) {
    throw new InputError("Parquet is binary. Give --out FILE, or redirect the output.");
  }
  return withSweep(id, flags, async (store, plan) => {
    const picked = selector(plan, flags);
    const sweep = await readSweepRows(store, plan);
    const scripted = new Set(scriptedModels(plan));
    const results = sweep.rows
      .filter((row) => row.session && picked(row))
      .map((row) => ({
        ...(holdout ? row : withholdingHoldout(row)),
        scripted: scripted.has(row.model),
      }));
    const missing = plan.cells.length - sweep.counted.length;
    if (missing > 0) tell(`No rows for ${counted(missing, "cell")} with no attempt that counts.`);
    const content = await encodeResults(results, format);
    if (!out) return void process.stdout.write(content);
    await writeFile(out, content).catch((cause) => {
      throw new InputError(`--out ${out} cannot be written: ${messageOf(cause)}`, { cause });
    });
  });
}
