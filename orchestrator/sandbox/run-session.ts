import { routes } from "../../runner-image/protocol/channel.ts";
import { evidenceMembers } from "../../runner-image/protocol/members.ts";
import type { Outcome } from "../../runner-image/protocol/outcome.ts";
import { ServiceError } from "../errors.ts";
import { type ConversationEnd, converse } from "./conversation.ts";
import { EvidenceWriter } from "./evidence-writer.ts";
import { CaseImageError, type Instance, type Launcher } from "./launcher.ts";
import type { SessionResult, SessionRun } from "./sandbox.ts";
import { SessionLog } from "./session-log.ts";
import { setupMs } from "./timekeeper.ts";

const nothingCollected = {
  collected: false,
  changes: [],
  removed: [],
  guidanceChanged: [],
  cut: [],
};

export async function runSession(launcher: Launcher, run: SessionRun): Promise<SessionResult> {
  run.signal.throwIfAborted();
  const log = new SessionLog(run.request.stage.turns.length);
  const evidence = new EvidenceWriter(run.evidenceFile);
  let instance: Instance | undefined;
  let removal: Promise<void> | undefined;
  try {
    let outcome: Outcome;
    try {
      instance = await launcher.launch(run.request.stage, run);
      outcome = await play(instance, run, log, evidence);
    } catch (error) {
      if (!(error instanceof CaseImageError)) throw error;
      outcome = { ...nothingCollected, end: "setup-failed", detail: error.message, agentMs: 0 };
    } finally {
      removal = instance?.remove();
    }

    const extraMembers = await run.extraMembers();
    const cut = [...outcome.cut, ...log.cut, ...(await evidence.cutMembers())];
    outcome.cut = [...new Set(cut)].sort();
    const members = {
      ...log.members(),
      ...extraMembers,
      [evidenceMembers.outcome]: JSON.stringify(outcome),
    };
    return {
      outcome,
      evidence: await evidence.finish(members),
      gaps: [...log.gaps],
      image: instance?.image ?? null,
    };
  } finally {
    evidence.close();
    await removal;
  }
}

async function play(
  instance: Instance,
  run: SessionRun,
  log: SessionLog,
  evidence: EvidenceWriter,
): Promise<Outcome> {
  const { stage, guidance } = run.request;
  const packages = [...guidance.skills, ...guidance.plugins];
  let reported: Omit<Outcome, "agentMs"> | undefined;
  const end = await converse(instance, {
    ...run,
    job: { session: run.request },
    stage,
    trees: [guidance.home, guidance.workspace, ...packages.map(({ tree }) => tree)],
    timeoutMs: stage.limits.timeoutMs,
    handlers: {
      async [routes.state](request, response) {
        await evidence.addState(request);
        response.end();
      },
    },
    onReport(report) {
      if (report?.type === "outcome") reported = report.outcome;
      else log.add(report);
    },
  });
  reported ??= { ...nothingCollected, ...(await causeOfLoss(instance, end)) };
  if (reported.end === "setup-failed") {
    reported.detail ??= `The set-up did not finish in ${setupMs / 60_000} minutes.`;
  }
  return { ...reported, agentMs: end.agentMs };
}

/** The sandbox died before it gave its state. The events that it had sent still hold. */
async function causeOfLoss(
  instance: Instance,
  { started, stop, fault }: ConversationEnd,
): Promise<Pick<Outcome, "end" | "detail">> {
  const { outOfMemory, detail } = fault
    ? { outOfMemory: false, detail: fault }
    : await instance.postMortem();
  if (!started) throw new ServiceError(`The sandbox failed before the agent started. ${detail}`);
  return { end: stop ?? (outOfMemory ? "memory" : "sandbox-failed"), detail };
}
