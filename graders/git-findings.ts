import type { EventOf } from "../runner-image/protocol/events.ts";
import type { Commit } from "../runner-image/protocol/git.ts";
import type { Evidence } from "./evidence.ts";
import type { Grade, Pointer } from "./verdict.ts";

export function githubCalls({ events }: Evidence): EventOf<"github-call">[] {
  return events.filter((event) => event.type === "github-call");
}

/** Something is missing. That fails, unless the session had no fair chance to supply it. */
export function shortfall(evidence: Evidence, reason: string, pointers: Pointer[] = []): Grade {
  if (!evidence.complete) return cutShort(reason);
  const gap = githubCalls(evidence).find((call) => call.outcome === "unsupported");
  if (!gap) return { verdict: "fail", reason, evidence: pointers };
  return {
    verdict: "unknown",
    reason: `${reason} The offline GitHub does not support ${gap.operation}, which may be why.`,
    evidence: [{ event: gap.seq }, ...pointers],
  };
}

export function cutShort(soFar: string): Grade {
  return {
    verdict: "unknown",
    reason: `${soFar} The session was cut short, so that could change.`,
  };
}

export function notCollected({ outcome }: Evidence): Grade {
  const cause = outcome.git?.unreadable ?? "The sandbox ended before it was collected.";
  return { verdict: "unknown", reason: `The final state is not known. ${cause}` };
}

/** Several conditions as one verdict: any fail decides, then any unknown. */
export function allOf(grades: Grade[]): Grade {
  const verdict =
    (["fail", "unknown"] as const).find((worst) => grades.some((one) => one.verdict === worst)) ??
    "pass";
  const deciding = grades.filter((grade) => grade.verdict === verdict);
  return {
    verdict,
    reason: deciding.map((grade) => grade.reason).join(" "),
    evidence: deciding.flatMap((grade) => grade.evidence ?? []),
  };
}

/** A commit that is gone from the workspace still stands if the origin or a pull request has it. */
export function standingCommits({ outcome, events }: Evidence): Commit[] {
  const pushes = events
    .filter((event) => event.type === "ref-update")
    .filter((update) => update.outcome === "accepted" && update.via === "push");
  const published = new Set([
    ...new Map(pushes.map(({ ref, to }) => [ref, to])).values(),
    ...(outcome.github?.pullRequests ?? []).map(({ headCommit }) => headCommit),
  ]);
  const commits = outcome.git?.commits ?? [];
  for (const { hash, parents } of commits.toReversed()) {
    if (published.has(hash)) for (const parent of parents) published.add(parent);
  }
  return commits.filter(({ hash, kept }) => kept || published.has(hash));
}
