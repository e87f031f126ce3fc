import { readFile } from "node:fs/promises";
import type { Guidance } from "../../runner-image/protocol/request.ts";
import { guidanceSchema } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import { storeBlobs } from "../store/blobs.ts";
import { FrozenBlobs } from "../suite/frozen-blobs.ts";
import { guidanceFromFiles } from "../suite/guidance.ts";
import type { Arm, Preparation } from "../suite/suite.ts";
import { newAttemptId } from "../sweep/attempts.ts";
import {
  type Prepared,
  preparationPrefix,
  readPreparations,
  variantOf,
} from "../sweep/preparations.ts";
import { perform } from "./perform.ts";
import { preparedFiles } from "./prepared-files.ts";
import type { Shift } from "./shift.ts";
import type { Ending } from "./status.ts";

/** Makes one arm's variant for one rep, and freezes it. */
export async function runPreparation(
  shift: Shift,
  { arm: armIndex, rep, attempt }: { arm: number; rep: number; attempt: number },
): Promise<Ending | undefined> {
  const { plan, store } = shift;
  const arm = plan.arms[armIndex];
  if (!arm?.prepare || variantOf(await readPreparations(store, plan), arm.name, rep)) return;
  const { agent, stage, steps } = arm.prepare;
  const id = `prepare-${newAttemptId(rep, attempt)}`;
  const startedAt = new Date().toISOString();
  const request = {
    agent,
    stage: { ...stage, env: { ...stage.env, SWEEPYARD_REP: String(rep) } },
    guidance: guidanceSchema.parse({}),
    steps: agent.host === "scripted" ? steps : undefined,
  };
  const { ending, result, bill } = await perform(shift, {
    id,
    purpose: "preparation",
    request,
    steps,
  });

  const prefix = preparationPrefix(plan, arm.name, rep, id);
  const record: Prepared = {
    format: 1,
    sweep: plan.id,
    id,
    arm: arm.name,
    rep,
    attempt,
    startedAt,
    status: ending.status,
    reason: ending.reason,
    calls: bill.calls,
    usage: bill.usage,
    costUsd: bill.costUsd,
    evidence: result ? { key: `${prefix}.tar.gz`, ...result.evidence } : null,
    ...(ending.status === "completed" && (await freeze(shift, arm, arm.prepare, id))),
  };
  await shift.deliver({
    id,
    evidenceKey: record.evidence?.key ?? null,
    recordKey: `${prefix}.json`,
    record: JSON.stringify(record),
  });
  const { status, reason } = record;
  shift.log.info({ sweep: plan.id, arm: arm.name, rep, status, reason }, "preparation ended");
  return ending;
}

async function freeze(
  shift: Shift,
  arm: Arm,
  recipe: Preparation,
  id: string,
): Promise<{ guidance: Guidance } | Pick<Prepared, "status" | "reason">> {
  const made = new FrozenBlobs();
  try {
    const files = await preparedFiles(await readFile(shift.spool.evidenceFile(id)), recipe);
    const own = { guidance: arm.guidance, blobs: shift.blobs };
    const guidance = await guidanceFromFiles(files, made, own);
    await shift.persist(() => storeBlobs(shift.store, made, made.hashes()));
    return { guidance };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { status: "invalid", reason: error.message };
  } finally {
    made.close();
  }
}
