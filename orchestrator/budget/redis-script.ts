import { readFileSync } from "node:fs";
import type { Redis } from "ioredis";
import { redisCall } from "../queue/redis.ts";
import { sha256 } from "../store/hash.ts";

export type RedisScript = <Result>(
  operation: string,
  keys: string[],
  args?: object,
) => Promise<Result | undefined>;

/** A Lua file that takes an operation's name and JSON, and returns JSON. */
export function redisScript(redis: Redis, file: URL): RedisScript {
  const lua = readFileSync(file, "utf8");
  const name = `script${sha256(lua)}`;
  redis.defineCommand(name, { lua });
  const command: (...args: unknown[]) => Promise<string> = Reflect.get(redis, name);
  return async (operation, keys, args = {}) => {
    const call = command.call(redis, keys.length, ...keys, operation, JSON.stringify(args));
    return JSON.parse(await redisCall(call)) ?? undefined;
  };
}
