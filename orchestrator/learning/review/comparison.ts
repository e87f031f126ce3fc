import * as z from "zod";
import { InputError } from "../../errors.ts";
import { countOf, groupBy } from "../../stats/lists.ts";
import type { Store } from "../../store/store.ts";
import { readPlan } from "../../sweep/read.ts";
import type { Receipt } from "../../sweep/receipt.ts";
import { Journal } from "../journal.ts";
import { readArtifact } from "./artifact.ts";
import { type Pairing, readPairings } from "./pairing.ts";

export const choiceSchema = z.enum(["A", "B", "tie", "neither", "insufficient"]);
export type Choice = z.infer<typeof choiceSchema>;

/** By `SWEEP/PAIR`. A reveal is an entry too, so no choice can slip in behind it. */
const choices = new Journal(
  "learning/choices",
  z.object({ pair: z.string(), choice: choiceSchema, reason: z.string(), revealed: z.boolean() }),
);

type Pair = Pairing["pairs"][number];
type Side = Pick<Receipt, "id" | "arm" | "model" | "costUsd">;

export interface PairState {
  id: string;
  case: string;
  choice?: Choice;
  reason?: string;
  /** Absent until `reveal`. */
  revealed?: { A: Side; B: Side };
}

export interface Comparison {
  id: string;
  arms: string[];
  pairs: PairState[];
  /** Absent until every pair is revealed, as a running count would give a side away. */
  tally?: { wins: { arm: string; count: number }[] } & Record<Exclude<Choice, "A" | "B">, number>;
}

function stateOf(pair: Pair, last?: { choice: Choice; reason: string; revealed: boolean }) {
  const side = ({ id, arm, model, costUsd }: Receipt): Side => ({ id, arm, model, costUsd });
  const revealed = last?.revealed ? { A: side(pair.A), B: side(pair.B) } : undefined;
  return { id: pair.id, case: pair.A.case, choice: last?.choice, reason: last?.reason, revealed };
}

function tallyOf(arms: string[], pairs: PairState[]): Comparison["tally"] {
  if (pairs.some(({ revealed }) => !revealed)) return undefined;
  const winner = ({ choice, revealed }: PairState) =>
    choice === "A" || choice === "B" ? revealed?.[choice].arm : undefined;
  const chosen = (choice: Choice) => countOf(pairs, (pair) => pair.choice === choice);
  return {
    wins: arms.map((arm) => ({ arm, count: countOf(pairs, (pair) => winner(pair) === arm) })),
    tie: chosen("tie"),
    neither: chosen("neither"),
    insufficient: chosen("insufficient"),
  };
}

export async function readComparisons(store: Store, sweep: string): Promise<Comparison[]> {
  const opened = await readPairings(store, sweep);
  const made = groupBy(await choices.read(store, sweep), ({ pair }) => pair);
  return opened.map(({ id, arms, pairs: drawn }) => {
    const pairs = drawn.map((pair) => stateOf(pair, made.get(pair.id)?.at(-1)));
    return { id, arms, pairs, tally: tallyOf(arms, pairs) };
  });
}

async function findPair(store: Store, sweep: string, id: string): Promise<Pair> {
  const all = (await readPairings(store, sweep)).flatMap(({ pairs }) => pairs);
  const pair = all.find((one) => one.id === id);
  if (!pair) throw new InputError(`${sweep} has no pair ${id}.`);
  return pair;
}

/** Both artifacts in full. It holds no arm, model, cost or grade until the pair is revealed. */
export async function readPair(store: Store, sweep: string, id: string) {
  const [plan, pair] = await Promise.all([readPlan(store, sweep), findPair(store, sweep, id)]);
  return {
    ...stateOf(pair, (await choices.read(store, `${sweep}/${id}`)).at(-1)),
    requests: plan.cases.find((task) => task.id === pair.A.case)?.stage.turns ?? [],
    scripted: pair.A.script !== undefined,
    A: await readArtifact(store, plan, pair.A),
    B: await readArtifact(store, plan, pair.B),
  };
}

/** A choice can be changed until its pair is revealed. */
export async function choose(
  store: Store,
  sweep: string,
  id: string,
  { choice, reason = "", author }: { choice: Choice; reason?: string; author?: string },
): Promise<PairState> {
  const pair = await findPair(store, sweep, id);
  const next = (earlier: { revealed: boolean }[]) => {
    if (earlier.at(-1)?.revealed) throw new InputError("The pair is revealed. Its choice stands.");
    return { pair: id, choice, reason, revealed: false };
  };
  return stateOf(pair, await choices.append(store, `${sweep}/${id}`, next, author));
}

export async function reveal(
  store: Store,
  sweep: string,
  id: string,
  author?: string,
): Promise<PairState> {
  const pair = await findPair(store, sweep, id);
  const entry = await choices.append(
    store,
    `${sweep}/${id}`,
    (earlier) => {
      const last = earlier.at(-1);
      if (!last) throw new InputError("A pair is revealed only once its choice is stored.");
      return { ...last, revealed: true };
    },
    author,
  );
  return stateOf(pair, entry);
}
