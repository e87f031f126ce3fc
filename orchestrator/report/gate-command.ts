import { resolve } from "node:path";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { type GateResult, gate } from "../stats/gate.ts";
import { type GateRules, gateRulesSchema } from "../stats/gate-rules.ts";
import { withStore } from "../store/store.ts";
import { readPlan } from "../sweep/read.ts";
import { print, printJson } from "../terminal.ts";
import { cautionsOfRows } from "./cautions.ts";
import { changesBetween, describeChanges, inputsOfRows, spoilsComparison } from "./changes.ts";
import { gateExitCodes, gateSweep, renderGate } from "./gate-sweep.ts";
import { requireOneSource, type SourceFlags } from "./report-command.ts";
import { readRowsFile } from "./rows-file.ts";

export interface GateFlags extends SourceFlags, GateRules {
  arm?: string[];
  criticalCase?: string[];
  baseline?: string;
  format: "text" | "json" | "md";
}

/** Only the rules that flags gave, so that the others keep the plan's values. */
function rulesOf({ arm, criticalCase, ...flags }: GateFlags): GateRules {
  const given = Object.entries({ ...flags, arms: arm, criticalCases: criticalCase });
  return z
    .object(gateRulesSchema.shape)
    .parse(Object.fromEntries(given.filter(([, value]) => value !== undefined)));
}

export async function gateFile(file: string, flags: GateFlags): Promise<GateResult> {
  if (flags.against && resolve(flags.against) === resolve(file)) {
    throw new InputError(`--against names ${file} itself. Name an earlier file.`);
  }
  const rules = rulesOf(flags);
  const rows = await readRowsFile(file);
  const before = rules.against ? await readRowsFile(rules.against) : rows;
  const changes = changesBetween(inputsOfRows(before), inputsOfRows(rows));
  const earlier = { rows: before, comparable: !changes.some(spoilsComparison) };
  const result = gate({ rows, baseline: flags.baseline, earlier }, rules);
  return {
    ...result,
    notes: [...cautionsOfRows(rows), ...describeChanges(rules.against, changes)],
  };
}

function gateStored(id: string, flags: GateFlags): Promise<GateResult> {
  if (flags.against === id)
    throw new InputError(`--against names ${id} itself. Name an earlier sweep.`);
  return withStore(flags.store, async (store) => {
    const plan = await readPlan(store, id);
    return gateSweep(store, plan, { ...plan.gate, ...rulesOf(flags) }, flags.baseline);
  });
}

export async function gateCommand(id: string | undefined, flags: GateFlags): Promise<void> {
  requireOneSource(id, flags);
  const result = await (id ? gateStored(id, flags) : gateFile(flags.rows ?? "", flags));
  if (flags.format === "json") printJson(result, 2);
  else print(renderGate(result, flags.format));
  process.exitCode = gateExitCodes[result.outcome];
}
