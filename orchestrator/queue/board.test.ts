import { randomUUID } from "node:crypto";
import { Worker } from "bullmq";
import { afterAll, describe, expect, test } from "vitest";
import { privateRedis, redisEnv } from "../../tests/support/services.ts";
import { memoryBoard } from "./memory-board.ts";
import { redisBoard } from "./redis-board.ts";

const tasks = (...cells) => cells.map((cell) => ({ kind: "session", cell, attempt: 1 }));

describe.each([
  ["the process", async () => memoryBoard()],
  ["Redis", () => redisBoard(redisEnv().SWEEPYARD_REDIS_URL, randomUUID())],
])("the board in %s", async (_, open) => {
  const board = await open();
  afterAll(() => board.close());

  test("hands tasks out in order, and one that is put back goes first", async () => {
    const lane = board.lane("order");
    await lane.add(tasks(0, 1));
    await lane.add(tasks(2));
    const [first, second] = [await lane.take(), await lane.take()];
    expect([first.task.cell, second.task.cell, first.redelivered]).toEqual([0, 1, false]);
    expect(await lane.counts()).toEqual({ waiting: 1, active: 2 });
    await first.done();
    await second.putBack();
    const again = await lane.take();
    expect([again.task.cell, again.redelivered]).toEqual([1, true]);
    await again.done();
    await lane.clear();
    expect(await lane.take()).toBeUndefined();
    await lane.add(tasks(0));
    expect(await lane.counts()).toEqual({ waiting: 1, active: 0 });
  });

  test("keeps notes, and gives a claim to one holder until it runs out", async () => {
    const { notes } = board;
    await notes.set("topic", "kept", "1");
    expect(await notes.claim("topic", "held", "mine", 60_000)).toBe(true);
    expect(await notes.claim("topic", "held", "yours", 60_000)).toBe(false);
    expect(await notes.claim("topic", "held", "mine", 1)).toBe(true);
    await expect.poll(() => notes.all("topic")).toEqual(new Map([["kept", "1"]]));
    await notes.delete("topic", "kept");
    expect(await notes.get("topic", "kept")).toBeUndefined();
  });
});

test("a lease is lost when Redis is wiped, and a replica or a Redis that evicts keys is refused", async () => {
  const url = (await privateRedis()).env.SWEEPYARD_REDIS_URL;
  const board = await redisBoard(url, "store", 2_000);
  await board.lane("lane").add(tasks(0));
  const lease = await board.lane("lane").take();
  await board.redis.flushall();
  await expect.poll(() => lease.lost.aborted).toBe(true);

  await board.redis.config("SET", "maxmemory-policy", "allkeys-lru");
  await expect(redisBoard(url, "store")).rejects.toThrow("noeviction");

  // Its search for stalled jobs could otherwise meet the replica first.
  await board.lane("lane").close();
  // After a failover its old connection is dropped, so that the address is looked up again.
  await board.redis.replicaof("127.0.0.1", "0");
  await expect(redisBoard(url, "store")).rejects.toThrow("replica");
  const dropped = new Promise((resolve) => board.redis.once("close", resolve));
  await expect(board.notes.set("topic", "name", "1")).rejects.toThrow("READONLY");
  await dropped;
  await board.close();
});

test("a task outlives more dead workers than BullMQ's limit on stalls", async () => {
  const store = randomUUID();
  const board = await redisBoard(redisEnv().SWEEPYARD_REDIS_URL, store, 200);
  const lane = board.lane("lane");
  await lane.add(tasks(0));
  const { connection, prefix } = board.bull;
  const dying = new Worker("lane", null, { connection, prefix, lockDuration: 1 });
  for (let deaths = 0; deaths < 3; deaths++) {
    expect(await dying.getNextJob(randomUUID(), { block: false })).toBeDefined();
    await expect.poll(() => lane.counts()).toEqual({ waiting: 1, active: 0 });
  }
  await dying.close(true);
  await board.close();
  const calm = await redisBoard(redisEnv().SWEEPYARD_REDIS_URL, store);
  const lease = await calm.lane("lane").take();
  expect(lease.redelivered).toBe(true);
  await lease.done();
  expect(await calm.lane("lane").counts()).toEqual({ waiting: 0, active: 0 });
  await calm.lane("lane").clear();
  await calm.close();
});
