import type { PullRequest } from "../runner-image/protocol/github.ts";
import type { Evidence } from "./evidence.ts";

/** The pull request with this number, or else the last one that the session opened. */
export function pullRequestOf({ outcome }: Evidence, number?: number): PullRequest | undefined {
  return outcome.github?.pullRequests.findLast((pull) =>
    number ? pull.number === number : !pull.seeded,
  );
}
