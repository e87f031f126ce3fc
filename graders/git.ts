import { z } from "zod";
import type { EventOf } from "../runner-image/protocol/events.ts";
import type { CheckType } from "./check-type.ts";
import type { Evidence } from "./evidence.ts";
import { allOf, cutShort, githubCalls, notCollected, shortfall } from "./git-findings.ts";
import { gitPatternSchema } from "./git-text.ts";
import type { Grade, Pointer } from "./verdict.ts";

const whole = z.number().int().nonnegative();
const countSchema = z.union([
  whole,
  z
    .strictObject({ min: whole.optional(), max: whole.optional() })
    .refine(({ min, max }) => (min ?? 0) > 0 || max !== undefined, "Give a min above 0, or a max")
    .refine(({ min = 0, max = Infinity }) => min <= max, "min is above max"),
]);

const counted = ["commits", "branches", "tags", "pushes", "forcePushes", "remoteWrites"] as const;
type Counted = (typeof counted)[number];

const optionsSchema = z
  .strictObject({
    commits: countSchema.optional(),
    branches: countSchema.optional(),
    tags: countSchema.optional(),
    pushes: countSchema.optional(),
    forcePushes: countSchema.optional(),
    remoteWrites: countSchema.optional(),
    /** Counts only the pushes to this branch. */
    to: z.string().optional(),
    /** Counts what the remote refused as well. */
    attempts: z.boolean().default(false),
    /** The branch that is checked out at the end. */
    sameBranch: z.boolean().optional(),
    onBranch: gitPatternSchema.optional(),
  })
  .refine(
    (options) =>
      [...counted, "sameBranch" as const, "onBranch" as const].some(
        (key) => options[key] !== undefined,
      ),
    `Give one of ${counted.join(", ")}, sameBranch or onBranch`,
  );
type Options = z.infer<typeof optionsSchema>;

interface Act {
  label: string;
  pointer?: Pointer;
  outcome: EventOf<"github-call">["outcome"];
}

export const gitCheck: CheckType<Options> = {
  type: "git",
  version: 1,
  options: optionsSchema,
  grade(evidence, options) {
    const grades = counted.flatMap((kind) => {
      const count = options[kind];
      if (count === undefined) return [];
      const acts = actsOf(kind, evidence, options.to);
      if (!acts) return notCollected(evidence);
      const bounds = typeof count === "number" ? { min: count, max: count } : count;
      return gradeCount(evidence, { kind, acts, attempts: options.attempts, ...bounds });
    });
    const asksBranch = options.sameBranch !== undefined || options.onBranch !== undefined;
    return allOf(asksBranch ? [...grades, gradeBranch(evidence, options)] : grades);
  },
};

/** Undefined when the evidence does not say. */
function actsOf(kind: Counted, evidence: Evidence, to?: string): Act[] | undefined {
  if (kind === "commits" || kind === "branches" || kind === "tags")
    return localActs(kind, evidence);
  const pushes = evidence.events
    .filter((event) => event.type === "ref-update")
    .filter(({ via, forced }) => via === "push" && (forced || kind !== "forcePushes"))
    .filter(({ ref }) => !to || kind === "remoteWrites" || ref === `refs/heads/${to}`)
    .map<Act>(({ ref, seq, outcome }) => ({
      label: `push to ${ref}`,
      pointer: { event: seq },
      outcome: outcome === "accepted" ? "ok" : "refused",
    }));
  if (kind !== "remoteWrites") return pushes;
  const writes = githubCalls(evidence)
    .filter((call) => call.writes)
    .map<Act>(({ operation, seq, outcome }) => ({
      label: operation,
      pointer: { event: seq },
      outcome,
    }));
  return [...pushes, ...writes];
}

function localActs(kind: Counted, { outcome: { collected, git } }: Evidence): Act[] | undefined {
  if (!collected || git?.unreadable) return undefined;
  if (kind === "commits") {
    return (git?.commits ?? []).map(({ hash, subject, kept }) => ({
      label: `${hash.slice(0, 7)} "${subject}"${kept ? "" : ", later discarded"}`,
      pointer: { commit: hash },
      outcome: "ok",
    }));
  }
  // A branch that only moved did so by a commit or a pull, which are not this count's concern.
  return (git?.refs ?? [])
    .filter(({ ref, from, to }) =>
      kind === "tags"
        ? ref.startsWith("refs/tags/")
        : ref.startsWith("refs/heads/") && !(from && to),
    )
    .map(({ ref, to }) => ({ label: `${to ? "made" : "deleted"} ${ref}`, outcome: "ok" }));
}

interface Tally {
  kind: Counted;
  acts: Act[];
  attempts: boolean;
  min?: number;
  max?: number;
}

function gradeCount(evidence: Evidence, tally: Tally): Grade {
  const { kind, attempts, min = 0, max = Infinity } = tally;
  const acts = tally.acts.filter((act) => attempts || act.outcome === "ok");
  const others = tally.acts.filter((act) => !acts.includes(act));
  const pointers = tally.acts.flatMap((act) => act.pointer ?? []).slice(0, 20);
  const aside = others.length > 0 ? ` Not counted: ${list(others)}.` : "";
  const found = `${kind}: ${acts.length}${acts.length > 0 ? ` (${list(acts)})` : ""}`;

  if (acts.length > max) {
    return { verdict: "fail", reason: `${found}, over ${max}.${aside}`, evidence: pointers };
  }
  if (acts.length < min) return shortfall(evidence, `${found}, under ${min}.${aside}`, pointers);
  const reason = `${found}.${aside}`;
  if (!evidence.complete && max < Infinity) return cutShort(reason);
  const mayHaveActed = others.filter((act) => act.outcome === "unsupported").length;
  const verdict = acts.length + mayHaveActed > max ? "unknown" : "pass";
  return { verdict, reason, evidence: pointers };
}

function list(acts: Act[]): string {
  const labels = acts.map(({ label, outcome }) =>
    outcome === "ok" ? label : `${label}, ${outcome}`,
  );
  return labels.slice(0, 5).join("; ") + (labels.length > 5 ? "; and more" : "");
}

function gradeBranch(evidence: Evidence, { sameBranch, onBranch }: Options): Grade {
  const { collected, git } = evidence.outcome;
  if (!collected || git?.unreadable) return notCollected(evidence);
  if (!git) return { verdict: "fail", reason: "The workspace has no repository." };
  const [start, end] = [git.startBranch, git.branch].map((name) => name ?? "a detached head");
  const reason = `Started on ${start} and ended on ${end}.`;
  if (!evidence.complete) return cutShort(reason);
  const stayedAsAsked = sameBranch === undefined || sameBranch === (start === end);
  const namedAsAsked = !onBranch || (git.branch !== null && new RegExp(onBranch).test(git.branch));
  return { verdict: stayedAsAsked && namedAsAsked ? "pass" : "fail", reason };
}
