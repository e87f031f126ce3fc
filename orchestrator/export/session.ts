import type { SessionEvent } from "../../runner-image/protocol/events.ts";
import type { Plan } from "../plan/plan.ts";
import { readEvidence } from "../scoring/read-evidence.ts";
import { readVerdicts } from "../scoring/verdicts.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { holdoutCases, holdoutNotice, withheldReceipt } from "./selection.ts";

export type SessionDetail = Awaited<ReturnType<typeof readSession>>;

/** Calls that the real GitHub might have answered, and that the offline one could not. */
function gapsIn(events: readonly SessionEvent[]): string[] {
  return events.flatMap((event) =>
    event.type === "github-call" && event.outcome === "unsupported"
      ? [event.operation, event.reason].filter(Boolean).join(": ")
      : [],
  );
}

/** One attempt in full. Of a holdout case, only the receipt and bare verdicts, unless asked. */
export async function readSession(store: Store, plan: Plan, receipt: Receipt, holdout = false) {
  const withheld = !holdout && holdoutCases(plan).has(receipt.case);
  const [{ verdictsOf }, evidence] = await Promise.all([
    readVerdicts(store, plan),
    receipt.evidence && !withheld ? readEvidence(store, receipt) : undefined,
  ]);
  const verdicts = verdictsOf(receipt).map(({ check, grade }) => {
    const given = grade ?? { verdict: "unknown" as const, reason: "Not scored." };
    const shown: typeof given = withheld
      ? { verdict: given.verdict, reason: holdoutNotice }
      : given;
    return { check: check.name, axis: check.axis, ...shown };
  });
  const events = evidence?.events ?? [];
  const { outcome, diff = "" } = evidence ?? {};
  const shown = withheld ? withheldReceipt(receipt) : receipt;
  return { receipt: shown, withheld, verdicts, gaps: gapsIn(events), outcome, events, diff };
}
