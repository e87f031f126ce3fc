import * as z from "zod";
import type { CheckType } from "../check-type.ts";
import { Unsettled } from "../evidence.ts";

const options = z.strictObject({
  /** The test script fetches packages, so that a refused download can cost the reward. */
  downloads: z.boolean().default(false),
});

const rewardsSchema = z.record(z.string(), z.number()).refine((all) => Object.keys(all).length > 0);
const refusedDownload =
  /could not resolve|failure (resolving|in name resolution)|ENOTFOUND|EAI_AGAIN|network is unreachable|tunnel (connection )?failed|403 +forbidden/i;

function rewardsOf(json: string | undefined, text: string | undefined): Record<string, number> {
  try {
    const plain = { reward: text?.trim() ? Number(text) : undefined };
    return rewardsSchema.parse(json === undefined ? plain : JSON.parse(json));
  } catch {
    const given = json ?? text;
    if (given === undefined) throw new Unsettled("tests/test.sh wrote no reward.");
    throw new Unsettled(`The reward is no finite number: ${JSON.stringify(given.slice(0, 200))}`);
  }
}

/** What a Harbor task's verifier wrote. Full marks pass. */
export const rewardCheck: CheckType<z.infer<typeof options>> = {
  type: "reward",
  version: 1,
  options,
  grade({ outcome: { verifier }, finished }, { downloads }) {
    if (!verifier) throw new Unsettled("tests/test.sh did not run.");
    if (verifier.exitCode === null) throw new Unsettled("tests/test.sh ran out of time.");
    const dimensions = rewardsOf(verifier.rewardJson, verifier.rewardText);
    const found = Object.entries(dimensions).map(([name, value]) => `${name} is ${value}`);
    const reason = `${found.join(", ")}.`;
    const least = dimensions.reward ?? Math.min(...Object.values(dimensions));
    if (least >= 1) return { verdict: "pass", reason, dimensions };

    const refusal = downloads && refusedDownload.exec(verifier.output)?.[0];
    if (refusal) {
      const advice = "List the hosts that it needs with --allow-host.";
      throw new Unsettled(`tests/test.sh could not download (${refusal}). ${advice}`);
    }
    const output = verifier.output.trim().slice(-1500);
    return {
      verdict: finished ? "fail" : "unknown",
      reason: `${reason}\n${output}`.trim(),
      dimensions,
    };
  },
};
