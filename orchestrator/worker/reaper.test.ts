import { expect, test } from "vitest";
import { memoryBoard } from "../queue/memory-board.ts";
import { containerLabels, Reaper } from "./reaper.ts";

test("an idle worker reaps its own containers, and no others of its process", async () => {
  const containers = [];
  const orphans = [];
  const sandbox = { reap: async (isOrphan) => orphans.push(...containers.filter(isOrphan)) };
  const [idle, busy] = [new Reaper(memoryBoard(), sandbox), new Reaper(memoryBoard(), sandbox)];
  containers.push(idle.labelsFor("ended"), busy.labelsFor("running"), containerLabels("scored"));
  await idle.reap(() => true);
  expect(orphans.map((labels) => labels["sweepyard.sweep"])).toEqual(["ended"]);
});
