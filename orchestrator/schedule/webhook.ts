import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import pRetry from "p-retry";
import { InputError, messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { agentFor } from "../proxy.ts";
import { DamagedRecord } from "../store/records.ts";
import type { State } from "../sweep/state.ts";
import { statusOf } from "../sweep/status.ts";
import { progressLine } from "../sweep/status-text.ts";
import type { Yard } from "../sweep/yard.ts";
import { readSchedule } from "./schedule.ts";

const deadlineMs = 10_000;

/** Posts a scheduled sweep's summary. A receiver that is down never holds the sweep up. */
export async function notify(yard: Yard, plan: Plan, { launch }: State): Promise<void> {
  const webhook = launch.schedule && (await readSchedule(yard.store, launch.schedule))?.webhook;
  if (!webhook) return;
  const body = JSON.stringify({ schedule: launch.schedule, ...(await summaryOf(yard, plan)) });
  // The address may hold a secret, so it is never logged.
  await pRetry(() => post(new URL(webhook), body), { retries: 4 }).catch((error) =>
    yard.log.error({ sweep: plan.id }, `The webhook failed: ${messageOf(error.cause ?? error)}`),
  );
}

/** Not with `fetch`, which takes no proxy on Node 20. */
async function post(url: URL, body: string): Promise<void> {
  const request = (url.protocol === "https:" ? https : http).request(url, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "sweepyard" },
    agent: agentFor(url, { timeout: deadlineMs }),
    signal: AbortSignal.timeout(deadlineMs),
  });
  const [{ statusCode }] = await once(request.end(body), "response");
  request.on("error", () => {}).destroy();
  if (statusCode >= 300) throw new Error(`It answered ${statusCode}.`);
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
