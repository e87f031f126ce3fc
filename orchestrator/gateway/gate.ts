import type { Redis } from "ioredis";
import type { Provider } from "../../runner-image/protocol/request.ts";
import { redisScript } from "../budget/redis-script.ts";

export interface GateLimits {
  concurrency?: number;
  requestsPerMinute?: number;
}

export interface Closed {
  reason: "paused" | "rate" | "full";
  /** Until it is worth asking again; 0 if that depends on other requests. */
  waitMs: number;
}

/** The limits on one provider that all workers share. */
export interface Gate {
  /** Nothing if the request may go. With a limit on concurrency, it then holds a slot. */
  enter(provider: Provider, ticket: string, limits: GateLimits): Promise<Closed | undefined>;
  /** Renews a slot's lease, so that only a dead worker's runs out. */
  renew(provider: Provider, ticket: string): Promise<void>;
  leave(provider: Provider, ticket: string): Promise<void>;
  /** Never shortens a pause. */
  pause(provider: Provider, ms: number): Promise<void>;
  pausedForMs(provider: Provider): Promise<number>;
}

export function redisGate(redis: Redis, prefix: string, leaseMs: number): Gate {
  const script = redisScript(redis, new URL("./gate.lua", import.meta.url));
  const run = <Result>(operation: string, provider: Provider, args: object = {}) => {
    const keys = ["paused", "rate", "slots"].map((name) => `${prefix}:gate:${provider}:${name}`);
    return script<Result>(operation, keys, { ...args, leaseMs });
  };
  return {
    enter: (provider, ticket, limits) => run("enter", provider, { ticket, ...limits }),
    renew: (provider, ticket) => run("renew", provider, { ticket }),
    leave: (provider, ticket) => run("leave", provider, { ticket }),
    pause: (provider, ms) => run("pause", provider, { ms: Math.ceil(ms) }),
    pausedForMs: async (provider) => (await run<number>("pausedForMs", provider)) ?? 0,
  };
}

export function memoryGate(leaseMs: number): Gate {
  const fresh = () => ({ pausedUntil: 0, nextAt: 0, slots: new Map<string, number>() });
  const states = { anthropic: fresh(), openai: fresh() };
  return {
    async enter(provider, ticket, { concurrency, requestsPerMinute }) {
      const state = states[provider];
      const now = Date.now();
      if (state.pausedUntil > now) return { reason: "paused", waitMs: state.pausedUntil - now };
      for (const [held, until] of state.slots) if (until <= now) state.slots.delete(held);
      if (concurrency && state.slots.size >= concurrency) return { reason: "full", waitMs: 0 };
      if (requestsPerMinute) {
        if (state.nextAt > now) return { reason: "rate", waitMs: state.nextAt - now };
        state.nextAt = now + 60_000 / requestsPerMinute;
      }
      if (concurrency) state.slots.set(ticket, now + leaseMs);
      return undefined;
    },
    async renew(provider, ticket) {
      states[provider].slots.set(ticket, Date.now() + leaseMs);
    },
    async leave(provider, ticket) {
      states[provider].slots.delete(ticket);
    },
    async pause(provider, ms) {
      states[provider].pausedUntil = Math.max(states[provider].pausedUntil, Date.now() + ms);
    },
    pausedForMs: async (provider) => Math.max(0, states[provider].pausedUntil - Date.now()),
  };
}
