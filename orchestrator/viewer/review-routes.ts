import { Hono } from "hono";
import * as z from "zod";
import type { Artifact } from "../learning/review/artifact.ts";
import {
  choiceSchema,
  choose,
  readComparisons,
  readPair,
  reveal,
} from "../learning/review/comparison.ts";
import { labelValueSchema } from "../learning/review/labels.ts";
import { openComparison } from "../learning/review/pairing.ts";
import { addLabel, readQueue, readReviewItem } from "../learning/review/queue.ts";
import { readTrust } from "../learning/review/trust.ts";
import { trustSection } from "../learning/review/trust-table.ts";
import { readSweepRows } from "../report/sweep-rows.ts";
import type { Store } from "../store/store.ts";
import { readPlan } from "../sweep/read.ts";
import { diffView } from "./diff-view.ts";
import { bodyOf, reply } from "./exchange.ts";
import { evidenceView } from "./session-view.ts";

export type ItemView = Awaited<ReturnType<typeof itemView>>;
export type PairView = Awaited<ReturnType<typeof pairView>>;
export type ComparisonsView = Awaited<ReturnType<typeof comparisonsView>>;
export type TrustView = Awaited<ReturnType<typeof trustView>>;

const reason = z.string().max(10_000).optional();
const labelBody = z.object({ value: labelValueSchema, reason });
const choiceBody = z.object({ choice: choiceSchema, reason });
const armsBody = z.object({ arms: z.tuple([z.string(), z.string()]) });

async function itemView(store: Store, sweep: string, id: string, holdout: boolean) {
  const { events, diff, outcome, ...item } = await readReviewItem(store, sweep, id, { holdout });
  return { ...item, evidence: evidenceView({ events, diff, outcome }) };
}

async function pairView(store: Store, sweep: string, id: string) {
  const pair = await readPair(store, sweep, id);
  const side = (artifact: Artifact) => ({ ...artifact, diff: diffView(artifact.diff) });
  return { ...pair, A: side(pair.A), B: side(pair.B) };
}

async function comparisonsView(store: Store, sweep: string) {
  const [plan, comparisons] = await Promise.all([
    readPlan(store, sweep),
    readComparisons(store, sweep),
  ]);
  return { arms: plan.arms.map(({ name }) => name), comparisons };
}

async function trustView(store: Store, sweep: string) {
  const rows = await readSweepRows(store, await readPlan(store, sweep));
  const { policy, graders } = await readTrust(store, rows);
  const tables = [
    ...trustSection(
      "Judged checks",
      graders.filter(({ judged }) => judged),
    ),
    ...trustSection(
      "Checks by rule",
      graders.filter(({ judged }) => !judged),
    ),
  ];
  return { policy, tables };
}

/** What is withheld is withheld by the functions of `learning/`, so no route can let it slip. */
export function reviewRoutes(store: Store, holdout: boolean): Hono {
  return new Hono()
    .get("/:id/review", async (context) => {
      return reply(context, await readQueue(store, context.req.param("id"), { holdout }));
    })
    .get("/:id/review/:item", async (context) => {
      const { id, item } = context.req.param();
      return reply(context, await itemView(store, id, item, holdout));
    })
    .post("/:id/review/:item", async (context) => {
      const { id, item } = context.req.param();
      const label = await bodyOf(context, labelBody);
      return reply(context, await addLabel(store, id, item, { ...label, holdout }));
    })
    .get("/:id/compare", async (context) => {
      return reply(context, await comparisonsView(store, context.req.param("id")));
    })
    .post("/:id/compare", async (context) => {
      const { arms } = await bodyOf(context, armsBody);
      return reply(context, await openComparison(store, context.req.param("id"), arms));
    })
    .get("/:id/compare/:pair", async (context) => {
      const { id, pair } = context.req.param();
      return reply(context, await pairView(store, id, pair));
    })
    .post("/:id/compare/:pair/choice", async (context) => {
      const { id, pair } = context.req.param();
      return reply(context, await choose(store, id, pair, await bodyOf(context, choiceBody)));
    })
    .post("/:id/compare/:pair/reveal", async (context) => {
      const { id, pair } = context.req.param();
      return reply(context, await reveal(store, id, pair));
    })
    .get("/:id/trust", async (context) => {
      return reply(context, await trustView(store, context.req.param("id")));
    });
}
