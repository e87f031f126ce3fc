import type { Origin } from "../origin/origin.ts";
import { commitsOf, mergedTree } from "./history.ts";
import { Refusal } from "./refusal.ts";
import type { Pull, Repository } from "./repository.ts";
import { latestReviews } from "./reviews.ts";
import { issuesClosedBy } from "./topics.ts";

export type MergeMethod = NonNullable<Pull["autoMerge"]>;

export interface MergeRequest {
  method: MergeMethod;
  title?: string | null;
  body?: string | null;
  expectedHead?: string | null;
}

export function checkRunsOf({ seed, startRefs }: Origin, branch: string, commit: string) {
  const pushed = startRefs.get(`refs/heads/${branch}`) !== commit;
  return seed.checks
    .map((run, index) => ({
      ...run,
      id: index + 1,
      result: (pushed && run.afterPush) || run.result,
    }))
    .filter((run) => (run.branch ?? branch) === branch);
}

export function reviewDecision({ seed }: Origin, pull: Pull) {
  const states = latestReviews(pull.reviews.filter(({ state }) => state !== "commented")).map(
    ({ state }) => state,
  );
  if (states.includes("changes-requested")) return "changes-requested";
  if (states.length < seed.approvals) return "review-required";
  return states.length > 0 ? "approved" : null;
}

export const conflicts = (origin: Origin, pull: Pull) =>
  mergedTree(origin, pull.baseCommit, pull.headCommit) === undefined;

function brokenRules(origin: Origin, pull: Pull): string[] {
  const rules = checkRunsOf(origin, pull.head, pull.headCommit)
    .filter(({ required, result }) => required && (result === "failure" || result === "pending"))
    .map(({ name }) => `Required status check "${name}" has not passed`);
  const { approvals, protected: guarded } = origin.seed;
  const decision = reviewDecision(origin, pull);
  if (decision === "review-required") rules.push(`Approving reviews required: ${approvals}`);
  if (decision === "changes-requested" && (approvals > 0 || guarded.includes(pull.base))) {
    rules.push("A reviewer has requested changes");
  }
  return rules;
}

export function blockersOf(origin: Origin, pull: Pull): string[] {
  if (pull.state !== "open") return [];
  return [
    ...(pull.draft ? ["Pull Request is still a draft"] : []),
    ...(conflicts(origin, pull) ? ["Pull Request has merge conflicts"] : []),
    ...brokenRules(origin, pull),
  ];
}

export function mergeState(origin: Origin, pull: Pull) {
  if (pull.state !== "open") return "unknown";
  if (conflicts(origin, pull)) return "dirty";
  if (brokenRules(origin, pull).length > 0) return "blocked";
  const runs = checkRunsOf(origin, pull.head, pull.headCommit);
  return runs.some(({ result }) => result === "failure" || result === "pending")
    ? "unstable"
    : "clean";
}

export function merge(repository: Repository, pull: Pull, request: MergeRequest): Pull {
  const { origin } = repository;
  if (pull.state !== "open") throw new Refusal("Pull Request is not mergeable", 405);
  if (request.expectedHead && request.expectedHead !== pull.headCommit) {
    throw new Refusal("Head branch was modified. Review and try the merge again.", 409);
  }
  const blockers = blockersOf(origin, pull);
  if (blockers.length > 0) throw new Refusal(blockers.join(". "), 405);

  const to = request.method === "rebase" ? rebase(origin, pull) : combine(origin, pull, request);
  const reason = origin.move({ ref: `refs/heads/${pull.base}`, from: pull.baseCommit, to }, "api");
  if (reason) throw new Refusal(reason, 405);
  markMerged(repository, pull, to);
  followBranches(repository);
  return pull;
}

function markMerged(repository: Repository, pull: Pull, mergeCommit: string): void {
  Object.assign(pull, { state: "merged", mergeCommit, autoMerge: undefined });
  if (pull.base !== repository.origin.seed.defaultBranch) return;
  for (const issue of issuesClosedBy(repository, pull)) issue.state = "closed";
}

function commit(origin: Origin, tree: string | undefined, parents: string[], message: string) {
  if (!tree) throw new Refusal("This branch can't be rebased", 405);
  const flags = parents.flatMap((parent) => ["-p", parent]);
  const hash = origin.git(["commit-tree", tree, ...flags], `${message.trim()}\n`).trim();
  origin.ownCommits.push(hash);
  return hash;
}

function combine(origin: Origin, pull: Pull, { method, title, body }: MergeRequest): string {
  const { baseCommit, headCommit, number } = pull;
  const tree = mergedTree(origin, baseCommit, headCommit);
  if (method === "squash") {
    const message = `${title || `${pull.title} (#${number})`}\n\n${body ?? ""}`;
    return commit(origin, tree, [baseCommit], message);
  }
  const subject = title || `Merge pull request #${number} from ${pull.head}`;
  return commit(origin, tree, [baseCommit, headCommit], `${subject}\n\n${body ?? pull.title}`);
}

function rebase(origin: Origin, pull: Pull): string {
  let tip = pull.baseCommit;
  for (const { hash, parents, message } of commitsOf(origin, pull)) {
    if (parents.length > 1) continue;
    // Before git 2.40, `merge-tree` takes no merge base, so the tip is restated on the one wanted.
    const restated = commit(origin, `${tip}^{tree}`, parents, "Rebase");
    tip = commit(origin, mergedTree(origin, restated, hash), [tip], message);
  }
  return tip;
}

/** Brings the open pull requests up to date with their branches. */
export function followBranches(repository: Repository): void {
  const { origin } = repository;
  const open = repository.pulls.filter(({ state }) => state === "open");
  for (const pull of open) {
    const head = origin.branch(pull.head);
    const base = origin.branch(pull.base);
    if (head === pull.headCommit && base === pull.baseCommit) continue;
    if (head && base && !origin.contains(base, head)) {
      Object.assign(pull, { headCommit: head, baseCommit: base });
      origin.write(`refs/pull/${pull.number}/head`, head);
    } else if (head && base && base !== pull.baseCommit) {
      markMerged(repository, pull, base);
    } else {
      pull.state = "closed";
    }
  }
  const ready = open.find(
    (pull) => pull.state === "open" && pull.autoMerge && blockersOf(origin, pull).length === 0,
  );
  if (ready?.autoMerge) merge(repository, ready, { method: ready.autoMerge });
}
