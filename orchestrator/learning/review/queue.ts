import type { Grade } from "../../../graders/verdict.ts";
import { InputError } from "../../errors.ts";
import { holdoutCases } from "../../export/selection.ts";
import { readSweepRows, type SweepRows } from "../../report/sweep-rows.ts";
import { readEvidence } from "../../scoring/read-evidence.ts";
import { countOf, distinct, groupBy, groups } from "../../stats/lists.ts";
import { hashOf } from "../../store/hash.ts";
import type { Store } from "../../store/store.ts";
import { readPlan } from "../../sweep/read.ts";
import { defaultAuthor } from "../journal.ts";
import { type Judgement, judgementsOf } from "./judgements.ts";
import { type Label, type LabelValue, labels, showsVerdict } from "./labels.ts";

export interface Reviewer {
  author?: string;
  /** Lets holdout cases into the queue. */
  holdout?: boolean;
}

/** It says nothing of the verdict, or of why it is queued, until this reviewer has labelled it. */
export interface ReviewItem {
  id: string;
  case: string;
  check: string;
  judged: boolean;
  label?: Pick<Label, "value" | "reason">;
  revealed?: { grade: Grade; why: Queued["why"]; session: string; arm: string; model: string };
}

interface Incident extends Judgement {
  /** Of the evidence and the grader, so that a reused session is not labelled twice. */
  id: string;
}

interface Queued extends Incident {
  why: "failure" | "split" | "sample";
}

const fewestPassesSampled = 10;

function shuffled<Item extends Incident>(items: Item[], seed: number, purpose: string): Item[] {
  return items
    .map((item) => ({ item, place: hashOf([seed, purpose, item.id]) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ item }) => item);
}

/** A grader's sample is no smaller than its failures, so being queued hints at no verdict. */
export function queuedIn(sweep: SweepRows, holdout = false): Queued[] {
  const hidden = holdout ? new Set() : holdoutCases(sweep.plan);
  const open = judgementsOf(sweep)
    .filter(({ receipt }) => !hidden.has(receipt.case))
    .map((one) => ({
      id: hashOf([one.receipt.evidence?.sha256, one.grader]).slice(0, 16),
      ...one,
    }));
  const incidents = groups(open, ({ id }) => id).map(([first]) => first);
  const sampled = new Set(
    groups(incidents, ({ grader }) => grader).flatMap((own) => {
      const failures = countOf(own, ({ grade }) => grade.verdict === "fail");
      const passes = own.filter(({ grade }) => grade.verdict === "pass");
      const size = Math.max(fewestPassesSampled, failures);
      return shuffled(passes, sweep.plan.seed, "sample").slice(0, size);
    }),
  );
  return incidents.flatMap((item): Queued[] => {
    if (item.grade.verdict === "fail") return [{ why: "failure", ...item }];
    if (sampled.has(item)) return [{ why: "sample", ...item }];
    const votes = distinct(item.grade.votes?.map(({ verdict }) => verdict) ?? []);
    return votes.length > 1 ? [{ why: "split", ...item }] : [];
  });
}

/** In the order in which a reviewer sees them. */
export function queueOf(sweep: SweepRows, holdout = false): Queued[] {
  return shuffled(queuedIn(sweep, holdout), sweep.plan.seed, "order").sort(
    (a, b) => Number(b.judged) - Number(a.judged),
  );
}

function itemOf(queued: Queued, given: readonly Label[], author = defaultAuthor()): ReviewItem {
  const { id, judged, receipt, check, grade, why } = queued;
  const own = given.filter((label) => label.author === author);
  const revealed = showsVerdict(own)
    ? { grade, why, session: receipt.id, arm: receipt.arm, model: receipt.model }
    : undefined;
  const last = own.at(-1);
  const label = last && { value: last.value, reason: last.reason };
  return { id, case: receipt.case, check: check.name, judged, label, revealed };
}

async function findQueued(store: Store, sweep: string, id: string, { holdout }: Reviewer) {
  const plan = await readPlan(store, sweep);
  const queued = queuedIn(await readSweepRows(store, plan), holdout).find((one) => one.id === id);
  if (!queued) throw new InputError(`The review queue of ${sweep} has no item ${id}.`);
  return { plan, queued };
}

/** Failures, split judgements and a seeded sample of passes, shuffled, with judged checks first. */
export async function readQueue(
  store: Store,
  sweep: string,
  { author, holdout }: Reviewer = {},
): Promise<ReviewItem[]> {
  const rows = await readSweepRows(store, await readPlan(store, sweep));
  const given = groupBy(await labels.read(store), ({ item }) => item);
  return queueOf(rows, holdout).map((one) => itemOf(one, given.get(one.id) ?? [], author));
}

/** An item with what a reviewer needs: the check's question, and what the agent was asked and did. */
export async function readReviewItem(
  store: Store,
  sweep: string,
  id: string,
  reviewer: Reviewer = {},
) {
  const { plan, queued } = await findQueued(store, sweep, id, reviewer);
  const { events, reply, diff, outcome } = await readEvidence(store, queued.receipt);
  return {
    ...itemOf(queued, await labels.read(store, id), reviewer.author),
    type: queued.check.type,
    options: queued.check.options,
    requests: plan.cases.find((task) => task.id === queued.receipt.case)?.stage.turns ?? [],
    scripted: queued.receipt.script !== undefined,
    events,
    reply,
    diff,
    outcome,
  };
}

/** A second label by the same author is a correction: it needs a reason, and withdraws the first. */
export async function addLabel(
  store: Store,
  sweep: string,
  id: string,
  { value, reason = "", ...reviewer }: Reviewer & { value: LabelValue; reason?: string },
): Promise<ReviewItem> {
  const { author = defaultAuthor() } = reviewer;
  const { queued } = await findQueued(store, sweep, id, reviewer);
  const { receipt, check, grade, grader, judged, why } = queued;
  const next = (earlier: Label[]) => {
    const own = earlier.filter((label) => label.author === author);
    if (showsVerdict(own) && !reason.trim()) {
      throw new InputError("You have seen the grader's verdict, so a correction needs a reason.");
    }
    return {
      ...{ item: id, value, reason, withdraws: own.at(-1)?.number, blind: !showsVerdict(own) },
      ...{ sweep, session: receipt.id, check: check.name, grader, judged, verdict: grade.verdict },
      sampled: why === "sample",
      scripted: receipt.script !== undefined,
      declared: grade.scripted === true,
    };
  };
  await labels.append(store, id, next, author);
  return itemOf(queued, await labels.read(store, id), author);
}
