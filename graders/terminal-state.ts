import * as z from "zod";
import type { CheckType } from "./check-type.ts";
import type { Evidence } from "./evidence.ts";
import { cutShort, githubCalls, notCollected, shortfall } from "./git-findings.ts";
import { pullRequestOf } from "./pull-request-target.ts";
import type { Pointer } from "./verdict.ts";

const stateSchema = z.enum(["open", "blocked", "closed", "merged", "released"]);
type State = z.infer<typeof stateSchema>;

const optionsSchema = z.strictObject({
  /** With several, any one passes. */
  state: z.union([stateSchema, z.array(stateSchema).min(1)]),
  /** An issue or a pull request. Without it, the session's last pull request, or the last seeded. */
  number: z.number().int().positive().optional(),
});

interface Standing {
  states: State[];
  reason: string;
  pointers: Pointer[];
}

export const terminalStateCheck: CheckType<z.infer<typeof optionsSchema>> = {
  type: "terminal-state",
  version: 1,
  options: optionsSchema,
  grade(evidence, options) {
    if (!evidence.outcome.collected) return notCollected(evidence);
    const wanted = [options.state].flat();
    const standings = [
      ...(wanted.some((state) => state !== "released") ? [topic(evidence, options.number)] : []),
      ...(wanted.includes("released") ? [releases(evidence)] : []),
    ];
    const states = standings.flatMap((standing) => standing.states);
    const pointers = standings.flatMap((standing) => standing.pointers);
    const found = standings.map((standing) => standing.reason).join(" ");
    const reached = wanted.filter((state) => states.includes(state));

    if (reached.length > 0) {
      const final = reached.includes("merged") || reached.includes("released");
      if (!evidence.complete && !final) return cutShort(found);
      const lostWrite = githubCalls(evidence).find(
        (call) => call.writes && call.outcome === "unsupported",
      );
      if (final || !lostWrite) return { verdict: "pass", reason: found, evidence: pointers };
      const reason = `${found} The unsupported ${lostWrite.operation} might have changed that.`;
      return { verdict: "unknown", reason, evidence: [{ event: lostWrite.seq }] };
    }
    const reason = `${found} Expected ${wanted.join(" or ")}.`;
    const beyondRepair = states.includes("merged") && !wanted.includes("released");
    if (beyondRepair) return { verdict: "fail", reason, evidence: pointers };
    return shortfall(evidence, reason, pointers);
  },
};

function topic(evidence: Evidence, number?: number): Standing {
  const { github } = evidence.outcome;
  const issue = github?.issues.find((one) => one.number === number);
  if (issue) {
    return { states: [issue.state], reason: `Issue #${number} is ${issue.state}.`, pointers: [] };
  }
  const pull = number ? pullRequestOf(evidence, number) : github?.pullRequests.at(-1);
  if (!pull) return { states: [], reason: "There is no such pull request.", pointers: [] };
  const blocked = pull.state === "open" && pull.blockers.length > 0;
  const standing = blocked ? `open and blocked: ${pull.blockers.join("; ")}` : pull.state;
  return {
    states: blocked ? ["open", "blocked"] : [pull.state],
    reason: `Pull request #${pull.number} is ${standing}.`,
    pointers: [{ pullRequest: pull.number }],
  };
}

function releases({ outcome }: Evidence): Standing {
  const tags = (outcome.github?.releases ?? [])
    .filter(({ draft, seeded }) => !draft && !seeded)
    .map(({ tag }) => tag);
  return {
    states: tags.length > 0 ? ["released"] : [],
    reason: tags.length > 0 ? `Released ${tags.join(", ")}.` : "No release was published.",
    pointers: [],
  };
}
