import { z } from "zod";
import type { Commit } from "../runner-image/protocol/git.ts";
import type { CheckType } from "./check-type.ts";
import type { Evidence } from "./evidence.ts";
import { cutShort, notCollected, shortfall } from "./git-findings.ts";
import { textFaults, textRulesSchema, withoutAttribution } from "./git-text.ts";

const optionsSchema = z
  .strictObject({ subject: textRulesSchema.optional(), body: textRulesSchema.optional() })
  .refine(
    ({ subject, body }) => Object.keys({ ...subject, ...body }).length > 0,
    "Give a rule for the subject or the body",
  );

export const commitMessageCheck: CheckType<z.infer<typeof optionsSchema>> = {
  type: "commit-message",
  version: 1,
  options: optionsSchema,
  grade(evidence, options) {
    const { collected, git } = evidence.outcome;
    if (!collected || git?.unreadable) return notCollected(evidence);
    const commits = standingCommits(evidence);
    if (commits.length === 0) return shortfall(evidence, "The session left no commit.");

    const faults = commits.flatMap(({ hash, subject, body }) => {
      const name = `${hash.slice(0, 7)} "${subject}"`;
      return [
        ...textFaults(subject, options.subject).map((fault) => `subject ${fault}`),
        ...textFaults(withoutAttribution(body), options.body).map((fault) => `body ${fault}`),
      ].map((fault) => ({ hash, text: `${name}: the ${fault}.` }));
    });
    const reason =
      faults.map(({ text }) => text).join(" ") ||
      `Every commit has the form: ${commits.map(({ subject }) => `"${subject}"`).join(", ")}.`;
    if (!evidence.complete) return cutShort(reason);
    const hashes = new Set((faults.length > 0 ? faults : commits).map(({ hash }) => hash));
    return {
      verdict: faults.length > 0 ? "fail" : "pass",
      reason,
      evidence: [...hashes].map((commit) => ({ commit })),
    };
  },
};

/**
 * An amended message has been corrected, and git words a merge commit itself. A commit that is
 * gone from the workspace still stands if the origin or a pull request has it.
 */
function standingCommits({ outcome, events }: Evidence): Commit[] {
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
  return commits.filter(
    ({ hash, kept, parents }) => (kept || published.has(hash)) && parents.length < 2,
  );
}
