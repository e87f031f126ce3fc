import { setTimeout as sleep } from "node:timers/promises";
import { baseModelId, type Service, type Tariff } from "../budget/prices.ts";
import type { Tab } from "../budget/tab.ts";
import { type Charge, chargeFor, type Demand, worstCase } from "../budget/worst-case.ts";
import type { Log } from "../log.ts";
import type { Api } from "./api.ts";
import { awaitClearance, type Checkpoint, type Clearance } from "./clearance.ts";
import type { Endpoint } from "./endpoint.ts";
import { type Exchange, exchange } from "./exchange.ts";
import type { Bill } from "./metering.ts";
import type { Reply } from "./reply.ts";
import { Retries } from "./retries.ts";
import type { ModelRequest, Upstream } from "./upstream.ts";
import type { WaitClock } from "./wait-clock.ts";

/** What all of one session's calls share. */
export interface Line {
  api: Api;
  upstream: Upstream;
  checkpoint: Checkpoint;
  /** None in a rehearsal, which spends nothing. */
  tab: Tab | undefined;
  tariff(model: string): Promise<Tariff>;
  /** How its last call was served. */
  service: Service;
  clock: WaitClock;
  backoffMs: number;
  log: Log;
}

export interface Call {
  endpoint: Endpoint;
  request: ModelRequest;
  model: string;
  /** None if it is free. */
  demand: Demand | undefined;
  reply: Reply;
  signal: AbortSignal;
  /** Told of each try, with what it cost if the provider could charge for it. */
  onTry(exchange: Exchange, bill?: Bill): void;
}

/** An alias is answered by one of its dated snapshots. */
export function isSameModel(asked: string, answered: string): boolean {
  const [a, b] = [baseModelId(asked), baseModelId(answered)];
  const family = b.replace(/[-@](\d{8}|\d{4}-\d\d-\d\d)$/, "");
  return a === b || a === family || a.replace(/-(latest|0)$/, "") === family;
}

function servedAt<Served extends Service>({ regional }: Endpoint, served: Served): Served {
  return regional ? { ...served, regional } : served;
}

async function price(
  line: Line,
  { model, endpoint }: Call,
  { billing, reading }: Exchange,
  worst: Charge,
): Promise<{ charge?: Charge; bill?: Bill }> {
  if (billing === "none") return {};
  const usage = reading.billable && servedAt(endpoint, reading.billable);
  if (!line.tab) return { bill: { usage, costUsd: 0 } };
  if (billing === "lost" || !usage) {
    return { charge: { ...worst, unknown: "size" }, bill: { usage, costUsd: null } };
  }

  const answered = reading.model && !isSameModel(model, reading.model) ? reading.model : model;
  const cost = (await line.tariff(answered)).cost(usage);
  const charge = chargeFor(usage, cost);
  if (cost === null) charge.amount.micros = worst.amount.micros;
  if (!worst.unknown && charge.amount.micros > worst.amount.micros) {
    line.log.warn({ model, answered, usage }, "A call cost more than its reservation");
  }
  line.service = { tier: usage.tier, regional: usage.regional };
  return { charge, bill: { usage, costUsd: cost === null ? null : cost / 1e6 } };
}

/** Sends a request until it is answered, refused or past hope. Throws once `signal` is aborted. */
export async function makeCall(
  line: Line,
  call: Call,
): Promise<Exchange | Exclude<Clearance, { kind: "granted" }>> {
  const { checkpoint, clock, tab } = line;
  const { endpoint, model, demand, signal } = call;
  const retries = new Retries(line.backoffMs);
  const worst: Charge =
    tab && demand
      ? worstCase(servedAt(endpoint, demand), await clock.during(line.tariff(model)), line.service)
      : { amount: { micros: 0, calls: 0, tokens: 0 } };
  const reserve = async () =>
    tab && demand ? tab.reserve(model, worst) : { kind: "granted" as const, settle() {} };

  for (;;) {
    const clearance = await clock.during(awaitClearance(checkpoint, reserve, signal));
    if (clearance.kind !== "granted") return clearance;
    if (signal.aborted) clearance.settle();
    signal.throwIfAborted();

    const sentAt = performance.now();
    const sending = line.upstream.send(endpoint, call.request, signal);
    const result = await exchange(sending, line.api, endpoint.key, call.reply);
    const { charge, bill } = demand ? await price(line, call, result, worst) : {};
    clearance.settle(charge);
    call.onTry(result, bill);

    const { fault } = result;
    if (!fault) return result;
    // A caller may leave because of the provider's error, which is then still the provider's.
    if (!result.reading.error) signal.throwIfAborted();
    clock.countSince(sentAt);
    const waitMs = result.relayed ? undefined : retries.after(fault, result.billing);
    if (waitMs === undefined) return result;

    const { provider, gate } = checkpoint;
    const facts = { provider, cause: fault.message, waitMs: Math.round(waitMs) };
    if (fault.kind === "quota") {
      line.log.warn(facts, "The provider's quota is used up; its requests are paused");
      await clock.during(
        gate.pause(provider, waitMs).catch(() => sleep(waitMs, undefined, { signal })),
      );
    } else {
      line.log.debug(facts, "Trying a request again");
      await clock.during(sleep(waitMs, undefined, { signal }));
    }
  }
}
