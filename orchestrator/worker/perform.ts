import { evidenceMembers } from "../../runner-image/protocol/outcome.ts";
import type { SessionRequest, Step } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import type { Meter } from "../gateway/gateway.ts";
import type { Metering } from "../gateway/metering.ts";
import type { SessionResult } from "../sandbox/sandbox.ts";
import { jsonLines } from "../store/records.ts";
import { halt } from "../sweep/control.ts";
import type { Receipt } from "../sweep/receipt.ts";
import type { Shift } from "./shift.ts";
import { type Ending, endingOf } from "./status.ts";

export interface Performance {
  ending: Ending;
  /** Absent when nothing ran. */
  result?: SessionResult;
  bill: Pick<Receipt, "calls" | "usage" | "costUsd" | "answeredBy" | "guidanceArrived">;
}

export const nothingSpent: Performance["bill"] = {
  calls: 0,
  usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
  costUsd: 0,
  answeredBy: [],
  guidanceArrived: null,
};

export interface Part {
  id: string;
  purpose: "agent" | "preparation";
  request: SessionRequest;
  /** What the scripted model plays, in a rehearsal. */
  steps: Step[] | undefined;
}

/** Runs one agent in one sandbox, through the gateway. A fault is an ending, and is never thrown. */
export async function perform(shift: Shift, part: Part): Promise<Performance> {
  const { sandbox, blobs, labels, spool, signal } = shift;
  const line = await openLine(shift, part);
  const result = await sandbox
    .runSession({
      request: part.request,
      model: line?.meter,
      blobs,
      labels,
      signal: line ? AbortSignal.any([signal, line.meter.stopped]) : signal,
      evidenceFile: spool.evidenceFile(part.id),
      extraMembers: async () => ({
        [evidenceMembers.requests]: jsonLines((await line?.close())?.requests ?? []),
      }),
    })
    .catch(messageOf);
  const metering = await line?.close();
  if (metering?.stop?.kind === "key") await halt(shift, shift.plan, metering.stop.message);

  const ran = typeof result !== "string";
  const outcome = ran ? result.outcome : ({ end: "sandbox-failed", detail: result } as const);
  const { calls, usage, costUsd, answeredBy, guidanceArrived } = metering ?? nothingSpent;
  return {
    ending: endingOf(outcome, metering, signal.aborted ? signal.reason : undefined),
    result: ran ? result : undefined,
    bill: { calls, usage, costUsd, answeredBy, guidanceArrived },
  };
}

async function openLine(
  shift: Shift,
  { id, purpose, request, steps = [] }: Part,
): Promise<{ meter: Meter; close(): Promise<Metering> } | undefined> {
  const { plan, gateway, signal } = shift;
  const { agent, guidance } = request;
  if (!agent.provider) return undefined;
  const upstream = plan.rehearse ? (await shift.scriptedModel()).play(steps, agent) : undefined;
  const meter = gateway.open({
    plan,
    id,
    purpose,
    provider: agent.provider,
    model: agent.model,
    mockModel: request.stage.mocks?.player?.model,
    guidance,
    upstream,
    signal,
    onParked: (parked) => shift.waiting(parked ? "provider" : undefined),
  });
  let closed: Promise<Metering> | undefined;
  return { meter, close: () => (closed ??= meter.close().finally(() => upstream?.close())) };
}
