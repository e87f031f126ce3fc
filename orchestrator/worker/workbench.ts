import pRetry from "p-retry";
import { messageOf } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import type { Lease } from "../queue/board.ts";
import type { ScriptedModel } from "../rehearsal/scripted-model.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { StoredBlobs } from "../store/blobs.ts";
import { blobKey } from "../store/layout.ts";
import { halt } from "../sweep/control.ts";
import type { Yard } from "../sweep/yard.ts";
import { Futility } from "./futility.ts";
import { runPreparation } from "./prepare.ts";
import type { Reaper } from "./reaper.ts";
import { runScoring } from "./score.ts";
import { runSession } from "./session.ts";
import type { Shift } from "./shift.ts";
import type { Parcel, Spool } from "./spool.ts";
import type { Ending } from "./status.ts";

const blobsKeptMs = 60 * 60_000;

/** What a worker's tasks share, and the one place that tells the kinds of task apart. */
export class Workbench {
  private readonly futility = new Futility();
  private blobs: StoredBlobs;
  private usedAt = Date.now();
  private retrying = true;
  private scriptedModel: Promise<ScriptedModel> | undefined;

  constructor(
    private readonly yard: Yard,
    private readonly sandbox: Sandbox,
    private readonly spool: Spool,
    private readonly reaper: Reaper,
  ) {
    this.blobs = new StoredBlobs(yard.store);
  }

  async carryOut(
    plan: Plan,
    { task, redelivered }: Lease,
    signal: AbortSignal,
    waiting: Shift["waiting"],
  ): Promise<Ending | undefined> {
    const shift: Shift = {
      ...this.yard,
      plan,
      sandbox: this.sandbox,
      blobs: this.blobs,
      spool: this.spool,
      labels: this.reaper.labelsFor(plan.id),
      redelivered,
      signal,
      waiting,
      scriptedModel: () => (this.scriptedModel ??= openScriptedModel()),
      persist: (write) => this.persist(write),
      deliver: (parcel) => this.deliver(parcel),
    };
    this.usedAt = Date.now();
    if (task.kind === "prepare") return runPreparation(shift, task);
    if (task.kind === "score") return runScoring(shift, task);
    const ending = await runSession(shift, task);
    const futile = ending && !plan.rehearse && this.futility.note(plan, task.cell, ending);
    if (futile) await halt(this.yard, plan, futile);
    return ending;
  }

  /** Call it with no task under way. A worker that runs for months must not fill its disk. */
  forgetIdleBlobs(): void {
    if (Date.now() - this.usedAt < blobsKeptMs) return;
    this.blobs.close();
    this.blobs = new StoredBlobs(this.yard.store);
  }

  async findOutage(): Promise<string | undefined> {
    const probes = [this.sandbox.ping(), this.yard.store.get(blobKey("probe"))];
    return Promise.all(probes).then(() => undefined, messageOf);
  }

  /** A draining worker cannot wait out an outage, so it leaves its sessions on its disk. */
  stopRetrying(): void {
    this.retrying = false;
  }

  async close(): Promise<void> {
    this.blobs.close();
    await (await this.scriptedModel)?.close();
  }

  private persist(write: () => Promise<void>): Promise<void> {
    return pRetry(write, {
      retries: Infinity,
      minTimeout: 500,
      maxTimeout: 2_000,
      shouldRetry: () => this.retrying,
      onFailedAttempt: ({ error, attemptNumber }) => {
        if (attemptNumber === 1)
          this.yard.log.warn(`Keeping a session on disk. ${messageOf(error)}`);
      },
    });
  }

  /** The task stays leased meanwhile, so that no other worker pays for the cell again. */
  private async deliver(parcel: Parcel): Promise<void> {
    const file = await this.spool.keep(parcel);
    await this.persist(() => this.spool.send(file));
  }
}

async function openScriptedModel(): Promise<ScriptedModel> {
  const { startScriptedModel } = await import("../rehearsal/scripted-model.ts");
  return startScriptedModel();
}
