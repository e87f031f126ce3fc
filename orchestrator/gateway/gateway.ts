import type { Redis } from "ioredis";
import type { Guidance, Provider } from "../../runner-image/protocol/request.ts";
import { Accounts } from "../budget/accounts.ts";
import type { Admission } from "../budget/admission.ts";
import { type Claimant, Claims } from "../budget/claims.ts";
import { Ledger } from "../budget/ledger.ts";
import { memoryCounter } from "../budget/memory-counter.ts";
import { loadTariff, type Tariff } from "../budget/prices.ts";
import { redisCounter } from "../budget/redis-counter.ts";
import { sweepScope } from "../budget/scopes.ts";
import { type Spend, spendFields, spendIn } from "../budget/spend.ts";
import { messageOf } from "../errors.ts";
import type { Log } from "../log.ts";
import type { Plan } from "../plan/plan.ts";
import type { ModelRoute } from "../sandbox/sandbox.ts";
import { sha256 } from "../store/hash.ts";
import type { Store } from "../store/store.ts";
import type { Budget } from "../suite/suite.ts";
import type { Line } from "./call.ts";
import { endpointFor, rehearsalEndpoint } from "./endpoint.ts";
import { memoryGate, redisGate } from "./gate.ts";
import { messagesApi } from "./messages.ts";
import { SessionMeter } from "./meter.ts";
import type { Metering } from "./metering.ts";
import { responsesApi } from "./responses.ts";
import { Upstream } from "./upstream.ts";
import { WaitClock } from "./wait-clock.ts";

export interface GatewayOptions {
  store: Store;
  /** Without it, the counters live in this process. The caller closes it. */
  redis?: Redis;
  env: NodeJS.ProcessEnv;
  log: Log;
  /** How long a silent worker is taken to be alive. */
  leaseMs?: number;
  /** The first wait before a retry. Each later one is twice as long. */
  backoffMs?: number;
}

export interface MeterOptions {
  plan: Plan;
  /** The attempt's id, or a unique id for a judge. */
  id: string;
  purpose: "agent" | "judge" | "preparation";
  provider: Provider;
  model: string;
  /** May also be called, by requests that play a mock server and are marked so. */
  mockModel?: string;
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
  /** Throws if another command spends from the sweep by another counter. Holds until `close`. */
  claim(plan: Plan, claimant: Claimant): Promise<void>;
  /** Sets the caps in force, and builds the counters from the store if they are absent. */
  loadBudget(plan: Plan, budget: Budget, options?: { rebuild?: boolean }): Promise<void>;
  /** Why this worker cannot reach the provider for this sweep, if it cannot. */
  canServe(plan: Plan, provider: Provider): string | undefined;
  admit(plan: Plan, cell: number, attemptId: string): Promise<Admission>;
  leave(plan: Plan, cell: number, attemptId: string): Promise<void>;
  open(options: MeterOptions): Meter;
  /** In epoch milliseconds. */
  pausedUntil(provider: Provider): Promise<number | undefined>;
  spend(plan: Plan): Promise<Spend>;
  close(): Promise<void>;
}

const apis = { anthropic: messagesApi, openai: responsesApi };

/** Looks each model up once, so that a session is priced the same from start to end. */
function tariffsFor({ provider, plan }: MeterOptions): Line["tariff"] {
  const tariffs = new Map<string, Promise<Tariff>>();
  return (model) => {
    const tariff = tariffs.get(model) ?? loadTariff(provider, model, plan.prices);
    tariffs.set(model, tariff);
    return tariff;
  };
}

/** Turns each request's news into the session's: parked while any of its requests is. */
function parkingFor({ onParked }: MeterOptions): (parked: boolean) => void {
  let count = 0;
  return (parked) => {
    count += parked ? 1 : -1;
    if (count === Number(parked)) onParked?.(parked);
  };
}

export function openGateway(settings: GatewayOptions): Gateway {
  const { store, redis, env, log, leaseMs = 15_000, backoffMs = 250 } = settings;
  const prefix = `sweepyard:${sha256(store.location).slice(0, 12)}`;
  const counter = redis ? redisCounter(redis, prefix, leaseMs) : memoryCounter(leaseMs);
  const gate = redis ? redisGate(redis, prefix, leaseMs) : memoryGate(leaseMs);
  const ledger = new Ledger(store, counter);
  const accounts = new Accounts(ledger, log, leaseMs);
  const claims = new Claims(store);
  const upstream = new Upstream();

  function open(options: MeterOptions): Meter {
    const { plan, id, provider, upstream: scripted } = options;
    const { concurrency, requestsPerMinute } = plan.providers[provider] ?? {};
    const line: Line = {
      api: apis[provider],
      upstream,
      checkpoint: {
        provider,
        gate: scripted ? memoryGate(leaseMs) : gate,
        limits: scripted ? {} : { concurrency, requestsPerMinute },
        leaseMs,
        onFault: accounts.warn,
        onParked: parkingFor(options),
      },
      tab: scripted ? undefined : accounts.open(plan, id),
      tariff: tariffsFor(options),
      service: {},
      clock: new WaitClock(),
      backoffMs,
      log: log.child({ sweep: plan.id, session: id, purpose: options.purpose }),
    };
    const endpoint = scripted
      ? rehearsalEndpoint(provider, scripted)
      : endpointFor(plan.providers, provider, env);
    return new SessionMeter(options, line, endpoint, ({ stop }) => {
      const ranItsCourse = !stop || stop.kind === "session-budget" || stop.kind === "context";
      return accounts.end(plan, id, ranItsCourse && !options.signal.aborted ? "finished" : "cut");
    });
  }

  return {
    open,
    claim: (plan, claimant) => claims.take(plan.id, claimant),
    loadBudget: (plan, budget, options) => ledger.setBudget(plan, budget, options?.rebuild),
    canServe(plan, provider) {
      const endpoint = endpointFor(plan.providers, provider, env);
      return typeof endpoint === "string" ? endpoint : undefined;
    },
    admit: async (plan, cell, id) => (plan.rehearse ? "admitted" : accounts.admit(plan, cell, id)),
    leave: (plan, _cell, id) => accounts.end(plan, id, "cut"),
    async pausedUntil(provider) {
      const ms = await gate.pausedForMs(provider);
      return ms > 0 ? Date.now() + ms : undefined;
    },
    spend: async (plan) => spendIn((await ledger.view(sweepScope(plan), spendFields)).totals),
    async close() {
      upstream.close();
      await accounts.close();
      await claims.endAll().catch((error) => log.warn(messageOf(error)));
    },
  };
}
