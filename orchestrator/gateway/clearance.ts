import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Provider } from "../../runner-image/protocol/request.ts";
import type { Reservation } from "../budget/tab.ts";
import type { Charge } from "../budget/worst-case.ts";
import type { Closed, Gate, GateLimits } from "./gate.ts";

export type Clearance =
  { kind: "granted"; settle(charge?: Charge): void } | Extract<Reservation, { message: string }>;

export interface Checkpoint {
  provider: Provider;
  gate: Gate;
  limits: GateLimits;
  leaseMs: number;
  onFault(error: unknown): void;
  /** Called with true when a paused provider holds a request, and with false when it lets go. */
  onParked(parked: boolean): void;
}

const longestPollMs = 500;

/** Takes a slot if the provider's limits ask for one, and returns the way to give it back. */
function holdSlot(
  { provider, gate, limits, leaseMs, onFault }: Checkpoint,
  ticket: string,
): () => void {
  if (!limits.concurrency) return () => {};
  const renewal = setInterval(() => gate.renew(provider, ticket).catch(onFault), leaseMs / 5);
  return () => {
    clearInterval(renewal);
    gate.leave(provider, ticket).catch(onFault);
  };
}

/**
 * Waits until both the budget and the provider's limits let a request go. It holds neither while
 * it waits for the other, so a paused provider keeps no money from the rest of the sweep.
 */
export async function awaitClearance(
  checkpoint: Checkpoint,
  reserve: () => Promise<Reservation>,
  signal: AbortSignal,
): Promise<Clearance> {
  const { provider, gate, limits, onFault, onParked } = checkpoint;
  const ticket = randomUUID();
  let parked = false;
  try {
    for (let polls = 0; ; polls++) {
      let waitMs = Math.min(longestPollMs, 10 * 1.5 ** polls) * (0.5 + Math.random());
      let reservation: Reservation | undefined;
      try {
        const enter = (): Promise<Closed | undefined> => gate.enter(provider, ticket, limits);
        // With no limits the gate only looks for a pause, so it can share the round trip.
        const early = limits.concurrency || limits.requestsPerMinute ? undefined : enter();
        early?.catch(() => {});
        reservation = await reserve();
        if ("message" in reservation) return reservation;
        if (reservation.kind === "granted") {
          const closed = await (early ?? enter());
          if (!closed) {
            const { settle } = reservation;
            const leave = holdSlot(checkpoint, ticket);
            return {
              kind: "granted",
              settle(charge) {
                leave();
                settle(charge);
              },
            };
          }
          if (closed.reason === "paused" && !parked) {
            parked = true;
            onParked(true);
          }
          if (closed.waitMs > 0) waitMs = Math.min(closed.waitMs, 5_000) + 10 * Math.random();
        }
      } catch (error) {
        onFault(error);
      }
      if (reservation?.kind === "granted") reservation.settle();
      await sleep(waitMs, undefined, { signal });
    }
  } finally {
    if (parked) onParked(false);
  }
}
