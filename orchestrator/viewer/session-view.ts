import type { SessionEvent } from "../../runner-image/protocol/events.ts";
import { InputError } from "../errors.ts";
import { describeEvent, receiptFacts } from "../export/render-session.ts";
import { holdoutNotice } from "../export/selection.ts";
import { readSession, type SessionDetail } from "../export/session.ts";
import { blockOf, cellAt, type Plan } from "../plan/plan.ts";
import { factsOf, readSweepRows } from "../report/sweep-rows.ts";
import { groupBy } from "../stats/lists.ts";
import { isScored } from "../stats/rows.ts";
import { sessionScore } from "../stats/score.ts";
import type { Store } from "../store/store.ts";
import { type Attempt, listAttempts } from "../sweep/attempts.ts";
import { countedAttempts } from "../sweep/counted.ts";
import { readReceipt } from "../sweep/read.ts";
import { diffView } from "./diff-view.ts";

export type SessionListing = Awaited<ReturnType<typeof listSessions>>;
export type SessionView = Awaited<ReturnType<typeof sessionView>>;
export type EvidenceView = ReturnType<typeof evidenceView>;

/** Every attempt, and every cell with none that counts. It holds no reason or transcript. */
export async function listSessions(store: Store, plan: Plan) {
  const { receipts, counted, rows } = await readSweepRows(store, plan);
  const rowsBySession = groupBy(rows, (row) => row.session);
  const counts = new Set(counted);
  const settled = new Set(counted.map(({ cell }) => cell));
  const missing = [...plan.cells.keys()].filter((cell) => !settled.has(cell));
  const entries = [
    ...receipts.map((receipt) => ({ number: receipt.cell, receipt })),
    ...missing.map((number) => ({ number, receipt: undefined })),
  ];
  return entries.map(({ number, receipt }) => {
    const cell = cellAt(plan, number);
    const own = (receipt && rowsBySession.get(receipt.id)) ?? [];
    return {
      id: receipt?.id,
      ...factsOf(cell, receipt),
      isBaseline: cell.arm.name === plan.baseline,
      passedOver: receipt !== undefined && !counts.has(receipt),
      score: sessionScore(own.filter(isScored)),
      verdicts: own.map(({ check, axis, verdict }) => ({ check, axis, verdict })),
    };
  });
}

function entryOf(event: SessionEvent) {
  const [label, body = "output" in event ? event.output : ""] = describeEvent(event);
  const isTrouble = "outcome" in event && event.outcome !== "ok" && event.outcome !== "accepted";
  return { seq: event.seq, at: event.at, type: event.type, label, body, isTrouble };
}

/** What the agent did, with nothing about who it was or how it was graded. */
export function evidenceView({
  events,
  diff,
  outcome,
}: Pick<SessionDetail, "events" | "diff" | "outcome">) {
  return {
    transcript: events.map(entryOf),
    diff: diffView(diff),
    changes: outcome?.changes ?? [],
    commits: outcome?.git?.commits ?? [],
    github: outcome?.github,
    cut: outcome?.cut ?? [],
  };
}

/** In every arm, the attempts at the case, model and rep of the cell that starts the id. */
async function attemptsBeside(store: Store, plan: Plan, id: string): Promise<Attempt[]> {
  const block = blockOf(plan, Number.parseInt(id, 10));
  const cells = [...plan.cells.keys()].filter((cell) => blockOf(plan, cell) === block);
  return (await Promise.all(cells.map((cell) => listAttempts(store, plan, cell)))).flat();
}

export async function sessionView(store: Store, plan: Plan, id: string, holdout: boolean) {
  const attempts = await attemptsBeside(store, plan, id);
  const attempt = attempts.find((one) => one.id === id);
  if (!attempt) throw new InputError(`Sweep ${plan.id} has no session ${id}.`);
  const receipt = await readReceipt(store, attempt);
  const session = await readSession(store, plan, receipt, holdout);
  const counted = countedAttempts(plan, attempts);
  const peers = counted
    .filter(({ cell }) => cell !== receipt.cell)
    .map((peer) => ({ id: peer.id, arm: cellAt(plan, peer.cell).arm.name }));
  return {
    id,
    case: receipt.case,
    arm: receipt.arm,
    model: receipt.model,
    rep: receipt.rep,
    status: receipt.status,
    scripted: receipt.script !== undefined,
    counts: counted.includes(attempt),
    facts: receiptFacts(session.receipt),
    withheld: session.withheld && holdoutNotice,
    verdicts: session.verdicts,
    gaps: session.gaps,
    /** The other arms' sessions of the same case, model and rep. */
    peers,
    evidence: evidenceView(session),
  };
}
