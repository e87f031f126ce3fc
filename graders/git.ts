import * as z from "zod";
import type { EventOf } from "../runner-image/protocol/events.ts";
import type { CheckType } from "./check-type.ts";
import type { Evidence } from "./evidence.ts";
import {
  allOf,
  cutShort,
  githubCalls,
  notCollected,
  shortfall,
  standingCommits,
} from "./git-findings.ts";
import { matches, patternSchema } from "./pattern.ts";
import {
  checkRange,
  countSchema as exactSchema,
  gradeCount,
  listed,
  type Range,
  rangeShape,
} from "./range.ts";
import type { Grade, Pointer } from "./verdict.ts";

const countSchema = z.union([
  exactSchema,
  z
    .strictObject(rangeShape)
    .superRefine(checkRange)
    .refine(({ min, max }) => Boolean(min) || max !== undefined, "Give a min above 0, or a max"),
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
    onBranch: patternSchema.optional(),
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
      return gradeActs(evidence, { kind, acts, attempts: options.attempts }, bounds);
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
      label: `${hash.slice(0, 7)} "${subject}"${kept ? "" : " since discarded"}`,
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
}

function gradeActs(evidence: Evidence, tally: Tally, range: Range): Grade {
  const acts = tally.acts.filter((act) => tally.attempts || act.outcome === "ok");
  const others = tally.acts.filter((act) => !acts.includes(act));
  const found = `${tally.kind}: ${acts.length}${labels(acts)}`;
  const pointers = tally.acts.flatMap((act) => act.pointer ?? []);
  const grade = gradeCount(
    { count: acts.length, found, mayGrow: !evidence.complete, evidence: pointers },
    range,
  );
  if (others.length > 0)
    grade.reason += ` Attempts not counted: ${others.length}${labels(others)}.`;

  const { min = 0, max = Infinity } = range;
  if (grade.verdict === "fail" && acts.length < min) {
    return shortfall(evidence, grade.reason, grade.evidence);
  }
  if (grade.verdict === "pass" && tally.kind === "commits" && !tally.attempts) {
    const { length } = standingCommits(evidence);
    const reason = `${grade.reason} Kept or published: ${length}, short of ${min}.`;
    if (length < min) return shortfall(evidence, reason, grade.evidence);
  }
  const mayHaveActed = others.filter((act) => act.outcome === "unsupported").length;
  const unsettled = grade.verdict === "pass" && acts.length + mayHaveActed > max;
  return unsettled ? { ...grade, verdict: "unknown" } : grade;
}

function labels(acts: Act[]): string {
  return listed(
    acts.map(({ label, outcome }) => (outcome === "ok" ? label : `${outcome} ${label}`)),
  );
}

function gradeBranch(evidence: Evidence, { sameBranch, onBranch }: Options): Grade {
  const { collected, git } = evidence.outcome;
  if (!collected || git?.unreadable) return notCollected(evidence);
  if (!git) return { verdict: "fail", reason: "The workspace has no repository." };
  const [start, end] = [git.startBranch, git.branch].map((name) => name ?? "a detached head");
  const reason = `Started on ${start} and ended on ${end}.`;
  if (!evidence.complete) return cutShort(reason);
  const stayedAsAsked = sameBranch === undefined || sameBranch === (start === end);
  const namedAsAsked = !onBranch || (git.branch !== null && matches(onBranch, git.branch));
  return { verdict: stayedAsAsked && namedAsAsked ? "pass" : "fail", reason };
}
