import pRetry from "p-retry";
import { InputError, messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { DamagedRecord } from "../store/records.ts";
import type { State } from "../sweep/state.ts";
import { statusOf } from "../sweep/status.ts";
import { progressLine } from "../sweep/status-text.ts";
import type { Yard } from "../sweep/yard.ts";
import { readSchedule } from "./schedule.ts";

/** Posts a scheduled sweep's summary. A receiver that is down never holds the sweep up. */
export async function notify(yard: Yard, plan: Plan, { launch }: State): Promise<void> {
  const webhook = launch.schedule && (await readSchedule(yard.store, launch.schedule))?.webhook;
  if (!webhook) return;
  const body = JSON.stringify({ schedule: launch.schedule, ...(await summaryOf(yard, plan)) });
  const send = async (): Promise<void> => {
    const response = await fetch(webhook, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(10_000),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`It answered ${response.status}.`);
  };
  // The address may hold a secret, so it is never logged.
  await pRetry(send, { retries: 4 }).catch((error) =>
    yard.log.error({ sweep: plan.id }, `The webhook failed: ${messageOf(error.cause ?? error)}`),
  );
}

async function summaryOf(yard: Yard, plan: Plan): Promise<object> {
  const status = await statusOf(yard, plan);
  const { id, phase, reason, cells, done, faults, spend, budget, scripted } = status;
  const { reportOnSweep } = await import("../report/report.ts");
  const report = await reportOnSweep(yard.store, plan).catch((error) => {
    if (!(error instanceof InputError || error instanceof DamagedRecord)) throw error;
  });
  const lines = [`${id}: ${phase}. ${progressLine(status)}`, reason, report?.finding];
  return {
    text: [...lines, ...(report?.cautions ?? [])].filter(Boolean).join("\n"),
    ...{ id, phase, reason, cells, done, faults, spend, budget, scripted },
    scores: report?.scores,
    comparisons: report?.comparisons,
  };
}
