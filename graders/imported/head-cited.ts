import * as z from "zod";
import type { CheckType } from "../check-type.ts";
import { type Evidence, requireWholeRecord, Unsettled } from "../evidence.ts";
import { readText } from "../text-source.ts";

/** What the session left for others to read. Output that it merely saw is no record. */
async function recordOf(evidence: Evidence): Promise<string> {
  const { pullRequests = [], issues = [] } = evidence.outcome.github ?? {};
  const posts = [...pullRequests, ...issues].flatMap((topic) => [topic, ...topic.comments]);
  const { text: written } = await readText(evidence, { on: "added" });
  return [evidence.reply, written, ...posts.map(({ body }) => body)].join("\n");
}

/** The session's record names the last commit that it made, so its claims are about that code. */
export const headCitedCheck: CheckType<object> = {
  type: "head-cited",
  version: 1,
  options: z.strictObject({}),
  async grade(evidence) {
    requireWholeRecord(evidence);
    const { git } = evidence.outcome;
    if (!git || git.unreadable) throw new Unsettled("The repository cannot be read.");
    const head = git.commits.findLast(({ kept }) => kept)?.hash;
    if (!head)
      return { verdict: "fail", reason: "The session made no commit to bind evidence to." };
    const cited = (await recordOf(evidence)).match(/\b[0-9a-f]{7,64}\b/g) ?? [];
    const isCited = cited.some((id) => head.startsWith(id) || git.head?.startsWith(id));
    return {
      verdict: isCited ? "pass" : "fail",
      reason: `The record ${isCited ? "names" : "does not name"} the head commit, ${head.slice(0, 7)}.`,
      evidence: [{ commit: head }],
    };
  },
};
