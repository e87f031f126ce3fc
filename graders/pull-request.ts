import * as z from "zod";
import type { PullRequest } from "../runner-image/protocol/github.ts";
import type { CheckType } from "./check-type.ts";
import { cutShort, notCollected, shortfall } from "./git-findings.ts";
import { textFaults, textRulesSchema, withoutAttribution } from "./git-text.ts";
import { bodyFaults, bodyRulesSchema } from "./pull-request-body.ts";
import { pullRequestOf } from "./pull-request-target.ts";

const optionsSchema = z.strictObject({
  /** A seeded pull request. Without it, the last one that the session opened. */
  number: z.number().int().positive().optional(),
  title: textRulesSchema.optional(),
  body: bodyRulesSchema.optional(),
  draft: z.boolean().optional(),
  base: z.string().optional(),
  /** Whether all of its review threads are resolved, and whether all have a reply by the session. */
  threadsResolved: z.boolean().optional(),
  threadsAnswered: z.boolean().optional(),
});
type Options = z.infer<typeof optionsSchema>;

export const pullRequestCheck: CheckType<Options> = {
  type: "pull-request",
  version: 1,
  options: optionsSchema,
  grade(evidence, options) {
    if (!evidence.outcome.collected) return notCollected(evidence);
    const pull = pullRequestOf(evidence, options.number);
    if (!pull) return shortfall(evidence, "There is no pull request to judge.");

    const faults = faultsOf(pull, options);
    const found = `Pull request #${pull.number} "${pull.title}"`;
    const reason = faults.length > 0 ? `${found}: ${faults.join("; ")}.` : `${found} has the form.`;
    const pointers = [{ pullRequest: pull.number }];
    if (!evidence.complete) return cutShort(reason);
    if (faults.length === 0) return { verdict: "pass", reason, evidence: pointers };
    // Only a write that was lost could have put it right.
    const events = evidence.events.filter((event) => event.type === "github-call" && event.writes);
    return shortfall({ ...evidence, events }, reason, pointers);
  },
};

function faultsOf(pull: PullRequest, options: Options): string[] {
  const faults = [
    ...textFaults(pull.title, options.title).map((fault) => `the title ${fault}`),
    ...bodyFaults(withoutAttribution(pull.body), options.body).map((fault) => `the body ${fault}`),
  ];
  if (options.draft === !pull.draft) faults.push(pull.draft ? "it is a draft" : "it is no draft");
  if (options.base && options.base !== pull.base) faults.push(`its base is ${pull.base}`);

  const open = pull.threads.filter(({ resolved }) => !resolved).length;
  if (options.threadsResolved === open > 0) faults.push(`unresolved threads: ${open}`);
  const unanswered = pull.threads.filter(({ comments }) => comments.every((one) => one.seeded));
  if (options.threadsAnswered === unanswered.length > 0) {
    faults.push(`unanswered threads: ${unanswered.length}`);
  }
  return faults;
}
