import type { Redis } from "ioredis";
import type { Notes } from "./board.ts";
import { redisCall } from "./redis.ts";

// A topic is a hash of values and a sorted set of expiry times, which Redis's own clock judges.
// KEYS: the values, the expiry times.
const dropExpired = `
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  for _, name in ipairs(redis.call("ZRANGEBYSCORE", KEYS[2], 0, now)) do
    redis.call("HDEL", KEYS[1], name)
    redis.call("ZREM", KEYS[2], name)
  end`;

// ARGV: name, value, lifetime or "", and "claim" to leave another value alone. Returns 1 if set.
const write = `${dropExpired}
  local held = redis.call("HGET", KEYS[1], ARGV[1])
  if ARGV[4] == "claim" and held and held ~= ARGV[2] then return 0 end
  redis.call("HSET", KEYS[1], ARGV[1], ARGV[2])
  redis.call("ZADD", KEYS[2], ARGV[3] == "" and "+inf" or now + ARGV[3], ARGV[1])
  return 1`;
const readOne = `${dropExpired} return redis.call("HGET", KEYS[1], ARGV[1])`;
const readAll = `${dropExpired} return redis.call("HGETALL", KEYS[1])`;
const remove = `redis.call("HDEL", KEYS[1], ARGV[1]) redis.call("ZREM", KEYS[2], ARGV[1])`;

export function redisNotes(redis: Redis, prefix: string): Notes {
  const run = (script: string, topic: string, ...values: (string | number)[]): Promise<unknown> => {
    const key = `${prefix}:notes:${topic}`;
    return redisCall(redis.eval(script, 2, key, `${key}:expiry`, ...values));
  };
  return {
    async set(topic, name, value, lifetimeMs) {
      await run(write, topic, name, value, lifetimeMs ?? "");
    },
    async claim(topic, name, value, lifetimeMs) {
      return (await run(write, topic, name, value, lifetimeMs, "claim")) === 1;
    },
    async get(topic, name) {
      return ((await run(readOne, topic, name)) as string | null) ?? undefined;
    },
    async all(topic) {
      const flat = (await run(readAll, topic)) as string[];
      return new Map(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1] ?? ""]])));
    },
    async delete(topic, name) {
      await run(remove, topic, name);
    },
  };
}
