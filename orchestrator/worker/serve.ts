import { setFlagsFromString } from "node:v8";
import { InputError } from "../errors.ts";
import { openLog } from "../log.ts";
import { serveSchedules } from "../schedule/ticks.ts";
import { onStopSignals } from "../stop-signals.ts";
import { withYard } from "../sweep/yard.ts";
import { type Health, serveHealth } from "./health.ts";
import { type WorkerSettings, withWorker } from "./open-worker.ts";
import { processName } from "./process-name.ts";

export interface ServeOptions extends WorkerSettings {
  store: string;
  redis?: string;
  health?: string;
  lockSeconds: number;
}

/** A fleet's worker. The first signal drains it, and the second stops its sessions. */
export async function serve(options: ServeOptions): Promise<void> {
  if (!options.redis) {
    throw new InputError(
      "A worker takes its work from Redis. Give --redis or SWEEPYARD_REDIS_URL.",
    );
  }
  const log = openLog();
  let health: Health | undefined;
  const settings: WorkerSettings = { ...options, onEnding: (ending) => health?.count(ending) };
  await withYard({ ...options, log, lockMs: options.lockSeconds * 1000 }, (yard) =>
    withWorker(yard, settings, async (worker) => {
      health = await serveHealth(options.health, () => worker.presence());
      const schedules = serveSchedules(yard);
      const stopListening = onStopSignals((count) => {
        log.info({ running: worker.slots.taken.size }, count === 1 ? "draining" : "stopping");
        worker.drain();
        if (count === 1) return;
        for (const slot of worker.slots.taken) {
          slot.interrupt({ status: "infra", reason: "Its worker was stopped." });
        }
      });
      // Left alone, V8 lets garbage reach four times the live heap, and the containers need that memory.
      setFlagsFromString("--heap-growing-percent=30");
      const facts = { worker: processName, store: yard.store.location, health: health.url };
      log.info({ ...facts, concurrency: options.concurrency }, "worker ready");
      await worker.run();
      await schedules.close();
      stopListening();
      health.close();
    }),
  );
}
