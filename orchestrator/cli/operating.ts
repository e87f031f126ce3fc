import { setTimeout as sleep } from "node:timers/promises";
import logUpdate from "log-update";
import { readPoolSpend } from "../budget/spend.ts";
import { openLog } from "../log.ts";
import { textTable } from "../report/document.ts";
import type { RedisOptions, StoreOptions } from "../settings.ts";
import { stop } from "../sweep/control.ts";
import { readPlan } from "../sweep/read.ts";
import { newestStatuses, statusOf } from "../sweep/status.ts";
import { nextStep, spendText, statusText } from "../sweep/status-text.ts";
import { withYard, type Yard } from "../sweep/yard.ts";
import { plainText, print, printJson, tell } from "../terminal.ts";

interface Options extends StoreOptions, RedisOptions {
  json?: boolean;
}

function inYard(options: Options, use: (yard: Yard) => Promise<void>): Promise<void> {
  return withYard({ ...options, log: openLog() }, use);
}

export function list(options: Options & { limit: number }): Promise<void> {
  return inYard(options, async (yard) => {
    const { store } = yard;
    const { sweeps, total } = await newestStatuses(yard, options.limit);
    if (options.json) return printJson(sweeps);
    if (sweeps.length === 0) return tell(`There are no sweeps in ${store.location}.`);
    const rows = sweeps.map((each) => [
      each.id,
      each.createdAt.slice(0, 16).replace("T", " "),
      each.phase,
      `${each.done}/${each.cells}`,
      spendText(each),
    ]);
    print(textTable([["sweep", "created (UTC)", "state", "done", "spend"], ...rows]));
    if (total > options.limit) tell(`These are the newest of ${total}. See --limit.`);
  });
}

export function status(id: string, options: Options & { watch?: boolean }): Promise<void> {
  return inYard(options, async (yard) => {
    const plan = await readPlan(yard.store, id);
    for (;;) {
      const now = await statusOf(yard, plan);
      const { pool } = now.budget;
      const poolSpend = pool && (await readPoolSpend(yard.store, pool));
      const text = statusText(now, poolSpend);
      if (options.json) printJson({ ...now, poolSpend });
      else if (options.watch && process.stdout.isTTY) logUpdate(plainText(text));
      else print(text);
      if (!options.watch || (now.phase !== "running" && now.running === 0)) return;
      await sleep(2_000);
    }
  });
}

export function halt(id: string, phase: "paused" | "cancelled", options: Options): Promise<void> {
  return inYard(options, async (yard) => {
    const plan = await readPlan(yard.store, id);
    const after = await stop(yard, plan, phase);
    if (after?.phase !== phase)
      return tell(`${id} is not running (${after?.phase ?? "never launched"}).`);
    tell(`${id} is ${phase}. ${nextStep({ id, phase, budget: after.launch.budget })}`);
  });
}
