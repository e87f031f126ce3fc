import { counted } from "../../graders/counted.ts";
import type { Spend } from "../budget/spend.ts";
import type { Cap } from "../suite/suite.ts";
import { busySlots, type Presence } from "../worker/presence.ts";
import type { SweepStatus } from "./status.ts";

function duration(seconds: number): string {
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function spendText({
  spend,
  budget,
  scripted,
}: {
  spend: Spend;
  budget: Cap;
  scripted?: boolean;
}): string {
  const cap = budget.usd === undefined ? "" : ` of $${budget.usd.toFixed(2)}`;
  const held = spend.reservedUsd > 0 ? `, $${spend.reservedUsd.toFixed(2)} reserved` : "";
  const unknown = spend.unknownCalls > 0 ? `, ${spend.unknownCalls} calls of unknown cost` : "";
  return `$${spend.usd.toFixed(2)}${cap}${held}${unknown}${scripted ? " (scripted)" : ""}`;
}

export function progressLine(status: SweepStatus): string {
  const { phase, done, cells, running, faults, secondsLeft } = status;
  const grading = phase === "running" && done === cells;
  return [
    `${done}/${cells} done`,
    grading ? "grading" : `${running} running`,
    counted(faults, "fault"),
    spendText(status),
    ...(secondsLeft === null ? [] : [`about ${duration(secondsLeft)} left`]),
  ].join(" · ");
}

/** What stands in the sweep's way, if anything does. */
export function obstacles(status: SweepStatus): string[] {
  const { id, workers, pausedProviders, phase, queued, unposted } = status;
  if (phase !== "running") return [];
  if (unposted) return [`Redis has lost it. If that lasts: sweepyard resume ${id}`];
  const noWorker = "No worker is there. Start `sweepyard worker` with the same Redis and store.";
  return [
    ...(workers.length === 0 && queued > 0 ? [noWorker] : []),
    ...workers.flatMap(({ name, outOfService, refusals }) => {
      const why = outOfService ?? refusals[id];
      return why ? [`Worker ${name}: ${why}`] : [];
    }),
    ...pausedProviders.map(({ provider, until }) => `${provider} is paused until ${until}.`),
  ];
}

const capFlags = { usd: "--budget USD", calls: "--budget-calls N", tokens: "--budget-tokens N" };

export function nextStep(status: Pick<SweepStatus, "id" | "phase" | "budget">): string | undefined {
  const { id, phase, budget } = status;
  if (phase === "running" || phase === "finished") return undefined;
  const resume = `To go on: sweepyard resume ${id}`;
  if (phase !== "out-of-budget") return resume;
  const caps = (["usd", "calls", "tokens"] as const).filter((cap) => budget[cap] !== undefined);
  const pool = budget.pool ? `(its pool ${budget.pool.name} renews each day)` : [];
  return [resume, caps.map((cap) => capFlags[cap]), pool].flat().join(" ");
}

function workerLine(worker: Presence, id: string): string {
  const { name, slots, running } = worker;
  const busy = busySlots(worker);
  return `  ${name}: ${busy} of ${slots} slots busy, ${running[id] ?? 0} on this sweep`;
}

export function statusText(status: SweepStatus, poolSpend?: Spend): string {
  const { id, phase, reason, queued, curtailed, invalid, workers } = status;
  const { pool } = status.budget;
  return [
    `${id}: ${phase}${reason ? `. ${reason}` : ""}`,
    progressLine(status),
    `${queued} queued · ${curtailed} curtailed · ${invalid} invalid`,
    pool && poolSpend
      ? `Pool ${pool.name}, today: ${spendText({ spend: poolSpend, budget: pool })}`
      : [],
    ...(workers.length > 0 ? ["Workers:", ...workers.map((each) => workerLine(each, id))] : []),
    ...obstacles(status),
    nextStep(status) ?? [],
  ]
    .flat()
    .join("\n");
}
