import { randomUUID } from "node:crypto";
import { type Job, Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { hashOf } from "../store/hash.ts";
import type { Lane, LaneCounts, Lease } from "./board.ts";
import { redisCall } from "./redis.ts";
import { type Task, taskSchema } from "./task.ts";

export interface BullSettings {
  connection: Redis;
  prefix: string;
  lockMs: number;
}

const bulkSize = 1_000;

/**
 * Jobs are fetched by hand. BullMQ's own loop serves one queue, and cannot share a worker's slots
 * between sweeps or leave a paused provider's jobs where they are.
 */
export class BullLane implements Lane {
  private queue: Promise<Queue<Task>> | undefined;
  private worker: Promise<Worker<Task>> | undefined;

  constructor(
    private readonly name: string,
    private readonly settings: BullSettings,
  ) {}

  async add(tasks: readonly Task[]): Promise<void> {
    const queue = await this.openQueue();
    for (let start = 0; start < tasks.length; start += bulkSize) {
      const jobs = tasks.slice(start, start + bulkSize).map((task) => ({
        name: task.kind,
        data: task,
        // With an id, adding a task that is already there does nothing.
        opts: { jobId: idOf(task), removeOnComplete: true },
      }));
      await redisCall(queue.addBulk(jobs));
    }
  }

  async take(): Promise<Lease | undefined> {
    const worker = await this.openWorker();
    const token = randomUUID();
    const job = await redisCall(worker.getNextJob(token, { block: false }));
    return job && lease(job, token, this.settings.lockMs);
  }

  async counts(): Promise<LaneCounts> {
    const queue = await this.openQueue();
    const { waiting = 0, active = 0 } = await redisCall(queue.getJobCounts("waiting", "active"));
    // Only an open worker looks for dead workers' jobs, and a paused lane is never taken from.
    if (active > 0) await this.openWorker();
    return { waiting, active };
  }

  async clear(): Promise<void> {
    const queue = await this.openQueue();
    await redisCall(queue.obliterate({ force: true }));
  }

  async close(): Promise<void> {
    const { queue, worker } = this;
    this.queue = this.worker = undefined;
    await Promise.allSettled([
      queue?.then((opened) => opened.close()),
      worker?.then((opened) => redisCall(opened.close(true))),
    ]);
  }

  private openQueue(): Promise<Queue<Task>> {
    const { connection, prefix } = this.settings;
    this.queue ??= whenReady(new Queue<Task>(this.name, { connection, prefix }), () => {
      this.queue = undefined;
    });
    return this.queue;
  }

  private openWorker(): Promise<Worker<Task>> {
    const { connection, prefix, lockMs } = this.settings;
    const options = {
      connection,
      prefix,
      lockDuration: lockMs,
      stalledInterval: lockMs / 4,
    };
    this.worker ??= whenReady(new Worker<Task>(this.name, null, options), () => {
      this.worker = undefined;
    }).then(async (worker) => {
      await worker.startStalledCheckTimer();
      return worker;
    });
    return this.worker;
  }
}

/** A BullMQ object whose first connection failed stays broken, so its owner must forget it. */
export async function whenReady<Opened extends Queue | Worker>(
  opened: Opened,
  forget: () => void,
): Promise<Opened> {
  // Each call reports its own failure.
  (opened as Queue).on("error", () => {});
  try {
    await redisCall<unknown>(opened.waitUntilReady());
    return opened;
  } catch (error) {
    forget();
    opened.close(true).catch(() => {});
    throw error;
  }
}

function idOf(task: Task): string {
  return task.kind === "session" ? `cell-${task.cell}` : `${task.kind}-${hashOf(task)}`;
}

function lease(job: Job<Task>, token: string, lockMs: number): Lease {
  const lost = new AbortController();
  // Cut off from Redis, a worker cannot be told that it lost the lock, so it counts for itself.
  const expiry = setTimeout(() => lost.abort(), lockMs);
  const renewal = setInterval(async () => {
    const renewed = await job.extendLock(token, lockMs).catch(() => undefined);
    if (renewed === 0) lost.abort();
    else if (renewed && !lost.signal.aborted) expiry.refresh();
  }, lockMs / 4);
  const letGo = (): void => {
    clearTimeout(expiry);
    clearInterval(renewal);
  };
  lost.signal.addEventListener("abort", letGo);
  const end = async (move: () => Promise<unknown>): Promise<void> => {
    letGo();
    await redisCall(move());
  };
  return {
    task: taskSchema.parse(job.data),
    redelivered: job.attemptsStarted > 1,
    lost: lost.signal,
    done: () => end(() => job.moveToCompleted(null, token, false)),
    putBack: () => end(() => job.moveToWait(token)),
  };
}
