import { type Gateway, openGateway } from "../gateway/gateway.ts";
import type { Log } from "../log.ts";
import type { Board } from "../queue/board.ts";
import { memoryBoard } from "../queue/memory-board.ts";
import type { RedisBoard } from "../queue/redis-board.ts";
import { openStore, type Store } from "../store/store.ts";

/** The services that launchers and workers share. */
export interface Yard {
  store: Store;
  board: Board | RedisBoard;
  gateway: Gateway;
  log: Log;
}

export interface YardOptions {
  store: string;
  redis?: string;
  lockMs?: number;
  /** Where the gateway finds its keys. */
  env?: NodeJS.ProcessEnv;
  log: Log;
}

export async function withYard<Result>(
  options: YardOptions,
  use: (yard: Yard) => Promise<Result>,
): Promise<Result> {
  const { log, env = process.env } = options;
  const store = await openStore(options.store);
  const board = await openBoard(store, options);
  const redis = "redis" in board ? board.redis : undefined;
  const gateway = openGateway({ store, redis, env, log, leaseMs: board.lockMs / 2 });
  try {
    return await use({ store, board, gateway, log });
  } finally {
    await gateway.close();
    await board.close();
    store.close();
  }
}

async function openBoard(store: Store, options: YardOptions): Promise<Board | RedisBoard> {
  if (!options.redis) return memoryBoard();
  const { redisBoard } = await import("../queue/redis-board.ts");
  return redisBoard(options.redis, store.location, options.lockMs);
}
