import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exitCodes, InputError, messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { gateExitCodes, gateSweep, renderGate } from "../report/gate-sweep.ts";
import { readSweepRows } from "../report/sweep-rows.ts";
import type { Store } from "../store/store.ts";
import type { FormatOptions } from "../suite/formats/flags.ts";
import { type Details, detailsSchema } from "../suite/formats/plugin-eval/details.ts";
import { contains, shown } from "../suite/where.ts";
import type { SweepStatus } from "../sweep/status.ts";
import { jsonText, print, tell } from "../terminal.ts";
import { aggregateResult } from "./aggregate-result.ts";

export interface Ending {
  store: Store;
  plan: Plan;
  status: SweepStatus;
  options: FormatOptions & { concurrency?: number; json?: string | boolean };
}

function write(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${text}\n`);
  } catch (cause) {
    const advice = "The sweep is safe in the store.";
    throw new InputError(`${shown(file)} cannot be written: ${messageOf(cause)}. ${advice}`);
  }
  tell(`Wrote ${shown(file)}`);
}

/** None on a machine that lacks the suite, or where a link would lead the file out of it. */
function resultsFolder({ root, evals }: Details, plan: Plan): string | undefined {
  const results = join(evals, "results");
  if (!existsSync(evals)) return undefined;
  if (contains(root, realpathSync(existsSync(results) ? results : evals))) {
    return join(results, plan.createdAt.replace(/[:.]/g, "-"));
  }
  tell(
    `${shown(results)} leads outside the suite, so nothing is written there. Pass --output-dir.`,
  );
  return undefined;
}

async function writeAggregate({ store, plan, status, options }: Ending): Promise<void> {
  const details = detailsSchema.parse(plan.details);
  const sweep = await readSweepRows(store, plan);
  const text = jsonText(aggregateResult(sweep, details, status, options.concurrency), 2);
  if (options.json === true) print(text);
  else if (options.json) write(options.json, text);
  const folder = options.outputDir ?? resultsFolder(details, plan);
  if (folder) write(join(folder, "aggregate-result.json"), text);
}

/** Ends a run as the suite's own tool would: with its result file, and its bar's exit code. */
export async function afterRun(ending: Ending): Promise<number> {
  const { store, plan, status, options } = ending;
  if (plan.origin === "plugin-eval") await writeAggregate(ending);
  if (plan.origin === "native" || !plan.gate || status.phase !== "finished") return exitCodes.done;
  const result = await gateSweep(store, plan, plan.gate);
  tell(renderGate(result));
  if (!status.scripted || options.threshold !== undefined) return gateExitCodes[result.outcome];
  tell("On scripted sessions, the gate sets the exit code only with --threshold.");
  return exitCodes.done;
}
