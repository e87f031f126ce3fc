import type { Redis } from "ioredis";
import { sha256 } from "../store/hash.ts";
import type { Board, Lane } from "./board.ts";
import { BullLane, type BullSettings } from "./bull-lane.ts";
import { connectRedis, redisAddress, refuseUnfitRedis } from "./redis.ts";
import { redisNotes } from "./redis-notes.ts";

export interface RedisBoard extends Board {
  redis: Redis;
  bull: BullSettings;
}

/** Each store has a board of its own, so that several can share one Redis. */
export async function redisBoard(
  url: string,
  storeLocation: string,
  lockMs = 30_000,
): Promise<RedisBoard> {
  const redis = await connectRedis(url);
  await refuseUnfitRedis(redis).catch((error) => {
    redis.disconnect();
    throw error;
  });
  const prefix = `sweepyard:${sha256(storeLocation).slice(0, 12)}`;
  const bull = { connection: redis, prefix, lockMs };
  const lanes = new Map<string, Lane>();
  return {
    fleet: sha256(`${redisAddress(url)} ${storeLocation}`).slice(0, 16),
    lockMs,
    redis,
    bull,
    notes: redisNotes(redis, prefix),
    lane(name) {
      const lane = lanes.get(name) ?? new BullLane(name, bull);
      lanes.set(name, lane);
      return lane;
    },
    async close() {
      await Promise.all([...lanes.values()].map((lane) => lane.close()));
      redis.disconnect();
    },
  };
}
