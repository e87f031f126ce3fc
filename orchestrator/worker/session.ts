import { setTimeout as sleep } from "node:timers/promises";
import { type Guidance, protocolVersion } from "../../runner-image/protocol/request.ts";
import { productVersion } from "../package-root.ts";
import { type Cell, cellAt, type Plan } from "../plan/plan.ts";
import { type PlannedSession, sessionFor } from "../plan/session-for.ts";
import {
  evidenceKey,
  listAttempts,
  newAttemptId,
  receiptKey,
  startedKey,
} from "../sweep/attempts.ts";
import { countedAttempt, mostTries } from "../sweep/counted.ts";
import { laneNameOf } from "../sweep/postings.ts";
import { type Prepared, readPreparations, variantOf } from "../sweep/preparations.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { nothingSpent, perform } from "./perform.ts";
import { processName } from "./process-name.ts";
import type { Shift } from "./shift.ts";
import type { Ending } from "./status.ts";

/** Runs one attempt at a cell, and stores it. Undefined when the cell needs or gets none. */
export async function runSession(
  shift: Shift,
  task: { cell: number; attempt: number },
): Promise<Ending | undefined> {
  const { plan, store, gateway } = shift;
  const cell = cellAt(plan, task.cell);
  const attempt = await attemptDue(shift, cell, task.attempt);
  if (!attempt) return undefined;
  const id = newAttemptId(cell.number, attempt);
  const session = sessionFor(plan, cell, await preparedGuidance(shift, cell));

  const metered = cell.model.provider !== null;
  if (metered && !(await admitted(shift, cell, id))) return undefined;
  try {
    const started = startedReceipt(shift, cell, session, { id, attempt });
    await store.put(startedKey(plan, cell.number, id), JSON.stringify(started));
    return await finish(shift, started, session);
  } finally {
    if (metered) await gateway.leave(plan, cell.number, id);
  }
}

async function finish(shift: Shift, started: Receipt, session: PlannedSession): Promise<Ending> {
  const { plan } = shift;
  const { id } = started;
  const { request, script } = session;
  const { ending, result, bill } = await perform(shift, {
    id,
    purpose: "agent",
    request,
    steps: script?.steps,
  });
  const receipt: Receipt = {
    ...started,
    ...bill,
    status: ending.status,
    reason: ending.reason,
    durationMs: Date.now() - Date.parse(started.startedAt),
    agentMs: result?.outcome.agentMs ?? 0,
    gaps: result?.gaps.length ? result.gaps : undefined,
    versions: { ...started.versions, image: result?.image ?? null },
    evidence: result ? { key: evidenceKey(plan, started.cell, id), ...result.evidence } : null,
  };
  await shift.deliver({
    id,
    evidenceKey: receipt.evidence?.key ?? null,
    recordKey: receiptKey(plan, receipt),
    record: JSON.stringify(receipt),
  });
  const { arm, model, rep, status, reason, costUsd } = receipt;
  const facts = {
    sweep: plan.id,
    id,
    case: receipt.case,
    arm,
    model,
    rep,
    status,
    reason,
    costUsd,
  };
  shift.log[status === "infra" ? "warn" : "info"](facts, "session ended");
  return ending;
}

/** The store is asked wherever a repeat is likely, or would cost money. */
async function attemptDue(shift: Shift, cell: Cell, offered: number): Promise<number | undefined> {
  const { plan, store, redelivered } = shift;
  if (!redelivered && laneNameOf(plan, cell.model) === "free") return offered;
  const tried = await listAttempts(store, plan, cell.number);
  if (countedAttempt(tried, plan.onCurtailed)) return undefined;
  const next = Math.max(offered, (tried.at(-1)?.attempt ?? 0) + 1);
  // A session that kills its worker must not go round the fleet for ever.
  return next - offered < mostTries ? next : undefined;
}

async function admitted(shift: Shift, cell: Cell, id: string): Promise<boolean> {
  const { gateway, plan, signal } = shift;
  for (;;) {
    const answer = await gateway.admit(plan, cell.number, id);
    shift.waiting(answer === "wait" ? "budget" : undefined);
    if (answer !== "wait") return answer === "admitted";
    await sleep(250, undefined, { signal });
  }
}

const preparationsByPlan = new WeakMap<Plan, Prepared[]>();

async function preparedGuidance(shift: Shift, { arm, rep }: Cell): Promise<Guidance | undefined> {
  const { plan, store } = shift;
  if (!arm.prepare) return undefined;
  if (!variantOf(preparationsByPlan.get(plan) ?? [], arm.name, rep)) {
    preparationsByPlan.set(plan, await readPreparations(store, plan));
  }
  const variant = variantOf(preparationsByPlan.get(plan) ?? [], arm.name, rep);
  if (!variant) throw new Error(`Arm ${arm.name} has no preparation for rep ${rep}.`);
  return variant.guidance;
}

/** Stored before anything is spent. It is the attempt's receipt if the worker never writes one. */
function startedReceipt(
  { plan, sandbox }: Shift,
  cell: Cell,
  { request, script, inputs }: PlannedSession,
  attempt: Pick<Receipt, "id" | "attempt">,
): Receipt {
  const { identity } = sandbox;
  return {
    format: 1,
    sweep: plan.id,
    ...attempt,
    cell: cell.number,
    case: cell.case.id,
    arm: cell.arm.name,
    model: cell.model.name,
    rep: cell.rep,
    status: "infra",
    reason: "It has no receipt: it is still running, or its worker died.",
    script: script?.name,
    worker: processName,
    startedAt: new Date().toISOString(),
    durationMs: 0,
    agentMs: 0,
    host: cell.model.host,
    modelId: cell.model.model,
    effort: cell.model.effort,
    ...nothingSpent,
    costUsd: laneNameOf(plan, cell.model) === "free" ? 0 : null,
    sandbox: identity.kind,
    network: request.stage.network,
    versions: {
      product: productVersion,
      protocol: protocolVersion,
      runner: identity.runner,
      image: null,
      host: identity.versions[cell.model.host] ?? null,
    },
    inputs,
    evidence: null,
  };
}
