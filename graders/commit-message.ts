import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import { cutShort, notCollected, shortfall, standingCommits } from "./git-findings.ts";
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
    // An amended message has been corrected, and git words a merge commit itself.
    const commits = standingCommits(evidence).filter(({ parents }) => parents.length < 2);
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
