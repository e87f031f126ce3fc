import { openSandbox } from "../sandbox/open-sandbox.ts";
import type { SandboxKind } from "../settings.ts";
import type { Yard } from "../sweep/yard.ts";
import { defaultSpoolFolder, Spool } from "./spool.ts";
import { Worker, type WorkerOptions } from "./worker.ts";

export interface WorkerSettings {
  sandbox: SandboxKind;
  image?: string;
  concurrency: number;
  spool?: string;
  onEnding?: WorkerOptions["onEnding"];
}

/** Sessions that an earlier worker left on this disk are stored first, so that none is run again. */
export async function withWorker<Result>(
  yard: Yard,
  settings: WorkerSettings,
  use: (worker: Worker) => Promise<Result>,
): Promise<Result> {
  const sandbox = await openSandbox({ kind: settings.sandbox, image: settings.image });
  try {
    const spool = await Spool.open(yard.store, settings.spool ?? defaultSpoolFolder());
    await spool.sendLeftovers();
    return await use(new Worker(yard, { ...settings, sandbox, spool }));
  } finally {
    await sandbox.close();
  }
}
