import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import pMap from "p-map";
import { pack } from "tar-stream";
import type { Grade } from "../../graders/verdict.ts";
import { makePlan } from "../../orchestrator/plan/make-plan.ts";
import { type Cell, cellAt, type Plan } from "../../orchestrator/plan/plan.ts";
import { sessionFor } from "../../orchestrator/plan/session-for.ts";
import { gradedCase } from "../../orchestrator/scoring/grading.ts";
import { type StoredVerdict, StoredVerdicts } from "../../orchestrator/scoring/stored-verdicts.ts";
import { storeBlobs } from "../../orchestrator/store/blobs.ts";
import { sha256 } from "../../orchestrator/store/hash.ts";
import { planKey } from "../../orchestrator/store/layout.ts";
import { jsonLines } from "../../orchestrator/store/records.ts";
import type { Store } from "../../orchestrator/store/store.ts";
import { loadSuite } from "../../orchestrator/suite/load.ts";
import {
  evidenceKey,
  listAttempts,
  receiptKey,
  startedKey,
} from "../../orchestrator/sweep/attempts.ts";
import type { Receipt } from "../../orchestrator/sweep/receipt.ts";
import { indexReceipts } from "../../orchestrator/sweep/receipt-index.ts";
import type { EventBody } from "../../runner-image/protocol/events.ts";
import type { Outcome } from "../../runner-image/protocol/outcome.ts";

export interface MadeUpSweep {
  id: string;
  /** A suite's folder. */
  suite: string;
  /** Alters the plan before it is stored. */
  edit?: (plan: Plan) => void;
  /** Each of a cell's attempts, as changes to a completed receipt. Default: one. */
  attempts?: (cell: Cell) => Partial<Receipt>[];
  /** Undefined leaves the check unscored. */
  grade: (cell: Cell, check: string) => Grade | Grade["verdict"] | undefined;
  events?: (cell: Cell) => EventBody[];
  diff?: string;
  outcome?: Partial<Outcome>;
}

async function evidenceOf(id: string, events: EventBody[], sweep: MadeUpSweep): Promise<Buffer> {
  const lists = { changes: [], removed: [], guidanceChanged: [], cut: [] };
  const outcome = { end: "finished", detail: id, collected: true, agentMs: 1000, ...lists };
  const stamped = events.map((event, seq) => ({ ...event, seq, at: seq * 10, turn: 1 }));
  const tar = pack();
  tar.entry({ name: "outcome.json" }, JSON.stringify({ ...outcome, ...sweep.outcome }));
  tar.entry({ name: "events.jsonl" }, jsonLines(stamped));
  tar.entry({ name: "diff.patch" }, sweep.diff ?? "");
  tar.finalize();
  return gzipSync(await buffer(tar));
}

function receiptOf(plan: Plan, cell: Cell, attempt: number): Receipt {
  const { inputs, script } = sessionFor(plan, cell);
  return {
    format: 1,
    sweep: plan.id,
    id: `${cell.number}-${attempt}-00`,
    cell: cell.number,
    case: cell.case.id,
    arm: cell.arm.name,
    model: cell.model.name,
    rep: cell.rep,
    attempt,
    status: "completed",
    script: script?.name,
    worker: "test",
    startedAt: plan.createdAt,
    durationMs: 1500,
    agentMs: 1000,
    host: cell.model.host,
    modelId: cell.model.model,
    answeredBy: [],
    guidanceArrived: null,
    calls: 2,
    usage: { input: 100, cacheRead: 20, cacheWrite: 3, output: 40 },
    costUsd: 0.25,
    sandbox: "process",
    network: [],
    versions: { product: plan.product, protocol: 1, runner: "test", image: null, host: "1.0.0" },
    inputs,
    evidence: null,
  };
}

/** Stores a sweep with made-up results, for tests of what reads one. No session runs. */
export async function storeMadeUpSweep(store: Store, sweep: MadeUpSweep): Promise<Plan> {
  const { suite, blobs } = await loadSuite(sweep.suite);
  await storeBlobs(store, blobs, blobs.hashes());
  blobs.close();
  const plan = makePlan(suite, { id: sweep.id, rehearse: false, sandbox: "process" });
  sweep.edit?.(plan);
  await store.put(planKey(plan.id), JSON.stringify(plan));

  const verdicts: StoredVerdict[] = [];
  const storeAttempt = async (cell: Cell, receipt: Receipt): Promise<void> => {
    const events = sweep.events?.(cell) ?? [{ type: "message", text: "Yes." }];
    const archive = await evidenceOf(`${plan.id}/${receipt.id}`, events, sweep);
    const key = evidenceKey(plan, cell.number, receipt.id);
    const evidence = receipt.evidence ?? { key, sha256: sha256(archive), bytes: archive.length };
    await store.put(startedKey(plan, cell.number, receipt.id), JSON.stringify(receipt));
    if (!receipt.evidence) await store.put(key, archive);
    await store.put(receiptKey(plan, receipt), JSON.stringify({ ...receipt, evidence }));
    for (const { check, definition } of gradedCase(cell.case, { liveJudge: false }).checks) {
      const given = sweep.grade(cell, check.name);
      if (!given) continue;
      const grade = typeof given === "string" ? { verdict: given, reason: "Made up." } : given;
      const names = { evidence: evidence.sha256, session: receipt.id, check: check.name };
      verdicts.push({ format: 1, version: 1, definition, grade, ...names });
    }
  };
  const attempts = plan.cells.flatMap((_, number) => {
    const cell = cellAt(plan, number);
    return (sweep.attempts?.(cell) ?? [{}]).map((changes, place) => ({
      cell,
      receipt: { ...receiptOf(plan, cell, place + 1), ...changes },
    }));
  });
  await pMap(attempts, ({ cell, receipt }) => storeAttempt(cell, receipt), { concurrency: 16 });
  await new StoredVerdicts(store, plan.id).write(verdicts);
  await indexReceipts(store, plan, await listAttempts(store, plan));
  return plan;
}
