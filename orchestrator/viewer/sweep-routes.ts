import { Hono } from "hono";
import { reportOnSweep } from "../report/report.ts";
import { readTrend } from "../report/trend.ts";
import { readPlan } from "../sweep/read.ts";
import { newestStatuses, type SweepStatus, statusOf } from "../sweep/status.ts";
import { nextStep, progressLine } from "../sweep/status-text.ts";
import type { Yard } from "../sweep/yard.ts";
import { reply } from "./exchange.ts";
import { reportView, trendView } from "./report-view.ts";
import { listSessions, sessionView } from "./session-view.ts";

const mostSweeps = 100;

export type Progress = ReturnType<typeof progressOf>;
export interface SweepListing {
  location: string;
  total: number;
  sweeps: Progress[];
}

function progressOf(status: SweepStatus) {
  const { id, name, createdAt, phase, reason, scripted, cells, done } = status;
  const words = { line: progressLine(status), nextStep: nextStep(status) };
  return { id, name, createdAt, phase, reason, scripted, cells, done, ...words };
}

export function sweepRoutes(yard: Yard, holdout: boolean): Hono {
  const { store } = yard;
  return new Hono()
    .get("/", async (context) => {
      const { sweeps, total } = await newestStatuses(yard, mostSweeps);
      const listing: SweepListing = {
        location: store.location,
        total,
        sweeps: sweeps.map(progressOf),
      };
      return reply(context, listing);
    })
    .get("/:id/progress", async (context) => {
      const plan = await readPlan(store, context.req.param("id"));
      return reply(context, progressOf(await statusOf(yard, plan)));
    })
    .get("/:id/report", async (context) => {
      const plan = await readPlan(store, context.req.param("id"));
      const report = await reportOnSweep(store, plan, { baseline: context.req.query("baseline") });
      return reply(context, reportView(report));
    })
    .get("/:id/trend", async (context) => {
      return reply(context, trendView(await readTrend(store, context.req.param("id"))));
    })
    .get("/:id/sessions", async (context) => {
      const plan = await readPlan(store, context.req.param("id"));
      return reply(context, await listSessions(store, plan));
    })
    .get("/:id/sessions/:session", async (context) => {
      const { id, session } = context.req.param();
      return reply(context, await sessionView(store, await readPlan(store, id), session, holdout));
    });
}
