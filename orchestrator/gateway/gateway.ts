import type { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Guidance, Provider } from "../../runner-image/protocol/request.ts";
import type { Spend } from "../budget/spend.ts";
import type { Plan } from "../plan/plan.ts";
import type { ModelRoute } from "../sandbox/sandbox.ts";
import type { Store } from "../store/store.ts";
import type { Budget } from "../suite/suite.ts";
import type { Metering } from "./metering.ts";

export interface GatewayOptions {
  store: Store;
  /** Without it, the counters live in this process. The caller closes it. */
  redis?: Redis;
  env: NodeJS.ProcessEnv;
  log: Logger;
}

export interface MeterOptions {
  plan: Plan;
  /** The attempt's id, or a unique id for a judge. */
  id: string;
  purpose: "agent" | "judge" | "preparation";
  provider: Provider;
  model: string;
  guidance?: Guidance;
  /** A rehearsal's scripted model. */
  upstream?: { baseUrl: string; key: string };
  signal: AbortSignal;
  /** Told when a paused provider starts and stops holding a request. */
  onParked?(parked: boolean): void;
}

/** One session's way to its model. */
export interface Meter extends ModelRoute {
  /** For a caller in this process. Both bodies are JSON values, and the request does not stream. */
  send(path: string, body: unknown): Promise<{ status: number; body: unknown }>;
  /** Aborted once no further request can succeed. `Metering.stop` says why. */
  readonly stopped: AbortSignal;
  /** Never throws. */
  close(): Promise<Metering>;
}

export interface Gateway {
  /** Sets the caps in force, and builds the counters from the store if they are absent. */
  loadBudget(plan: Plan, budget: Budget, options?: { rebuild?: boolean }): Promise<void>;
  /** Why this worker cannot reach the provider for this sweep, if it cannot. */
  canServe(plan: Plan, provider: Provider): string | undefined;
  admit(plan: Plan, cell: number, attemptId: string): Promise<"admitted" | "wait" | "spent">;
  leave(plan: Plan, cell: number, attemptId: string): Promise<void>;
  open(options: MeterOptions): Meter;
  /** In epoch milliseconds. */
  pausedUntil(provider: Provider): Promise<number | undefined>;
  spend(plan: Plan): Promise<Spend>;
  close(): Promise<void>;
}

export function openGateway(_options: GatewayOptions): Gateway {
  const missing = (): never => {
    throw new Error("The gateway is not built yet.");
  };
  return {
    loadBudget: async () => {},
    canServe: missing,
    admit: missing,
    leave: missing,
    open: missing,
    pausedUntil: async () => undefined,
    spend: async () => ({ usd: 0, calls: 0, tokens: 0, reservedUsd: 0, unknownCalls: 0 }),
    close: async () => {},
  };
}
