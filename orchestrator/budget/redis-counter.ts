import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import type { Answer, Counter, View } from "./counter.ts";
import { redisScript } from "./redis-script.ts";

export function redisCounter(redis: Redis, prefix: string, leaseMs: number): Counter {
  const run = redisScript(redis, new URL("./counter.lua", import.meta.url));
  const keysOf = (scope: string): string[] => [
    `${prefix}:budget:${scope}`,
    `${prefix}:budget:${scope}:leases`,
  ];
  return {
    shared: true,
    async post(postings) {
      const keys = postings.flatMap(({ scope }) => keysOf(scope));
      return (await run<Answer>("post", keys, { postings, leaseMs })) ?? { kind: "stale", at: 0 };
    },
    async view(scope, fields) {
      const view = await run<View>("view", keysOf(scope), { fields });
      return view && { ...view, live: Object.values(view.live) };
    },
    draft: (scope) => run("draft", keysOf(scope), { token: randomUUID() }),
    build: (scope, token, caps, rows) =>
      run("build", keysOf(scope), { token, caps, rows, leaseMs }),
    setCaps: (scope, caps) => run("setCaps", keysOf(scope), { caps }),
    drop: (scope) => run("drop", keysOf(scope)),
  };
}
