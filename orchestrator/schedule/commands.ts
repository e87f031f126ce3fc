import { CronExpressionParser } from "cron-parser";
import { checkBudget } from "../budget/check.ts";
import { InputError, messageOf } from "../errors.ts";
import { planWithStore } from "../learning/planning.ts";
import { openLog } from "../log.ts";
import { requireSandboxFits } from "../sandbox/host-fit.ts";
import type { RedisOptions, SandboxOptions, StoreOptions } from "../settings.ts";
import { storeBlobs } from "../store/blobs.ts";
import { withStore } from "../store/store.ts";
import { loadSuite } from "../suite/load.ts";
import type { SuiteOptions } from "../suite/options.ts";
import { type BudgetOptions, budgetWith } from "../sweep/run.ts";
import { withYard } from "../sweep/yard.ts";
import { print, printJson, tell } from "../terminal.ts";
import { readWorkers } from "../worker/presence.ts";
import { readSchedule, readSchedules, type Schedule, writeSchedule } from "./schedule.ts";
import { bullOf, syncSchedulers } from "./scheduler.ts";

type FleetOptions = StoreOptions & RedisOptions;

export interface AddOptions extends FleetOptions, SandboxOptions, SuiteOptions, BudgetOptions {
  cron: string;
  tz: string;
  webhook?: string;
  rehearse?: boolean;
}

function nextTick({ cron, timeZone }: Pick<Schedule, "cron" | "timeZone">): string {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    if (cron.trim().split(/\s+/).length < 5 && !cron.startsWith("@"))
      throw new Error("It needs five fields");
    return CronExpressionParser.parse(cron, { tz: timeZone }).next().toDate().toISOString();
  } catch (error) {
    throw new InputError(
      `--cron "${cron}" --tz ${timeZone}: ${messageOf(error)}. For example: --cron "0 2 * * *" --tz Europe/Berlin`,
    );
  }
}

export async function addSchedule(name: string, path: string, options: AddOptions): Promise<void> {
  const { cron, tz: timeZone, webhook, rehearse = false, sandbox, image } = options;
  const next = nextTick({ cron, timeZone });
  if (webhook && !(URL.canParse(webhook) && /^https?:\/\/[^/@]+(\/|$)/.test(webhook))) {
    throw new InputError("--webhook must be an http or https address with no user name in it.");
  }
  const loaded = await loadSuite(path, options);
  try {
    const suite = { ...loaded.suite, budget: budgetWith(loaded.suite.budget, options) };
    await withYard({ ...options, log: openLog() }, async (yard) => {
      // Each tick plans afresh, so that an `@current` arm follows what is adopted.
      const plan = await planWithStore(yard.store, suite, { id: name, rehearse, sandbox });
      requireSandboxFits(plan);
      await checkBudget(plan, suite.budget, { rehearse });
      bullOf(yard);
      await storeBlobs(yard.store, loaded.blobs, loaded.blobs.hashes());
      const createdAt = new Date().toISOString();
      const timing = { createdAt, cron, timeZone };
      await writeSchedule(yard.store, {
        format: 1,
        name,
        ...timing,
        webhook,
        rehearse,
        sandbox,
        image,
        suite,
      });
      await syncSchedulers(yard);
      if ((await readWorkers(yard.board)).length === 0) {
        tell("No worker is there, and only workers keep a schedule. Start `sweepyard worker`.");
      }
    });
  } finally {
    loaded.blobs.close();
  }
  tell(
    `${name} first runs at ${next}. It holds the suite as it is now: add it again after an edit.`,
  );
}

export async function listSchedules(options: StoreOptions & { json?: boolean }): Promise<void> {
  const schedules = (await withStore(options.store, readSchedules)).map((schedule) => ({
    name: schedule.name,
    suite: schedule.suite.name,
    cron: schedule.cron,
    timeZone: schedule.timeZone,
    next: nextTick(schedule),
    budget: schedule.suite.budget,
    webhook: Boolean(schedule.webhook),
  }));
  if (options.json) return printJson(schedules);
  if (schedules.length === 0) tell("There are no schedules.");
  for (const { name, suite, cron, timeZone, next, budget } of schedules) {
    const cap = budget.usd === undefined ? "" : `, $${budget.usd} a run`;
    const pool = budget.pool ? `, from the pool ${budget.pool.name}` : "";
    print(`${name}: ${suite} at "${cron}" in ${timeZone}${cap}${pool}; next at ${next}`);
  }
}

export function removeSchedule(name: string, options: FleetOptions): Promise<void> {
  return withYard({ ...options, log: openLog() }, async (yard) => {
    const schedule = await readSchedule(yard.store, name);
    if (!schedule) throw new InputError(`There is no schedule ${name} in ${yard.store.location}.`);
    await writeSchedule(yard.store, { ...schedule, webhook: undefined, removed: true });
    if (options.redis) await syncSchedulers(yard);
    tell(`Removed ${name}. A sweep that it has started goes on.`);
  });
}
