import type { Outcome } from "../../runner-image/protocol/outcome.ts";
import type { Metering } from "../gateway/metering.ts";
import type { Status } from "../sweep/receipt.ts";

/** Why the worker stopped a session. */
export interface Interruption {
  status: Extract<Status, "infra" | "not-run">;
  reason: string;
}

export interface Ending {
  status: Status;
  reason?: string;
  /** The fault may lie with this worker, or with its way to the provider. */
  suspect?: boolean;
}

const limits: Partial<Record<Outcome["end"], string>> = {
  timeout: "It reached its time limit.",
  "turn-limit": "It reached its turn limit.",
  memory: "It ran out of memory.",
  disk: "It ran out of disk space.",
};

/** What a session counts as. The gateway's word goes first, since hosts misreport API errors. */
export function endingOf(
  outcome: Pick<Outcome, "end" | "detail">,
  metering: Metering | undefined,
  interruption: Interruption | undefined,
): Ending {
  const stop = metering?.stop;
  if (stop?.kind === "budget" || stop?.kind === "key") {
    return { status: "not-run", reason: stop.message };
  }
  if (interruption && (outcome.end === "stopped" || stop?.kind === "provider")) return interruption;
  if (stop?.kind === "provider") return { status: "infra", reason: stop.message, suspect: true };

  const limit = stop?.message ?? limits[outcome.end];
  if (!limit && outcome.end !== "finished") {
    const reason = `${outcome.end}: ${outcome.detail ?? "no cause was given"}`;
    return interruption ?? { status: "infra", reason, suspect: outcome.end !== "setup-failed" };
  }
  if (!limit && metering?.calls === 0) {
    return { status: "infra", reason: "Its host finished without calling the model." };
  }
  if (metering?.wrongModel) {
    return {
      status: "invalid",
      reason: `Another model answered: ${metering.answeredBy.join(", ")}.`,
    };
  }
  if (metering?.guidanceArrived === false) {
    return { status: "invalid", reason: "The arm's guidance was in none of its requests." };
  }
  return limit ? { status: "curtailed", reason: limit } : { status: "completed" };
}
