import { Queue } from "bullmq";
import { expect, test } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { redisEnv } from "../../tests/support/services.ts";
import { suiteAt, suiteWith } from "../../tests/support/suites.ts";
import { advance } from "../learning/adoption/revisions.ts";
import { openLog } from "../log.ts";
import { stop } from "../sweep/control.ts";
import { readPlan } from "../sweep/read.ts";
import { withYard } from "../sweep/yard.ts";
import { writeSchedule } from "./schedule.ts";
import { bullOf, tickQueue } from "./scheduler.ts";
import { serveSchedules } from "./ticks.ts";

test("each tick pins @current afresh, and an earlier sweep keeps its revision", async () => {
  const suite = await suiteAt(suiteWith({ reps: 1, arms: { now: "@current" } }));
  const [{ guidance, rehearsal }] = suite.arms;
  const redis = redisEnv().SWEEPYARD_REDIS_URL;
  await withYard({ store: tempFolder(), redis, log: openLog("silent") }, async (yard) => {
    const { store } = yard;
    await writeSchedule(store, {
      ...{ format: 1, name: "nightly", createdAt: new Date().toISOString(), suite },
      ...{ cron: "0 2 29 2 *", timeZone: "UTC", rehearse: true, sandbox: "docker" },
    });
    const { connection, prefix } = bullOf(yard);
    const queue = new Queue(tickQueue, { connection, prefix });
    const serving = serveSchedules(yard);
    const ids = ["nightly-20270101T000000Z", "nightly-20270102T000000Z"];
    for (const [night, id] of ids.entries()) {
      const arm = {
        name: "best",
        rehearsal,
        guidance: { ...guidance, request: `Night ${night}.` },
      };
      const active = { arm, sweep: "s", models: [], waivers: [] };
      await advance(store, suite.name, night, async () => ({ reason: "Better.", active }));
      const tick = await queue.add("nightly", {}, { timestamp: Date.UTC(2027, 0, night + 1) });
      await expect.poll(() => tick.getState()).toBe("completed");
      await stop(yard, await readPlan(store, id), "cancelled");
    }
    await serving.close();
    await queue.close();

    const plans = await Promise.all(ids.map((id) => readPlan(store, id)));
    expect(plans.map(({ arms }) => arms[0])).toMatchObject([
      { name: "now", pinned: { revision: 1 }, guidance: { request: "Night 0." } },
      { name: "now", pinned: { revision: 2 }, guidance: { request: "Night 1." } },
    ]);
  });
});
