import type { Task } from "./task.ts";

/** A task that one worker holds, for as long as it keeps renewing its lock. */
export interface Lease {
  task: Task;
  /** Someone held it before, and may have finished it. */
  redelivered: boolean;
  /** Fires when another worker may have been given the task. */
  lost: AbortSignal;
  done(): Promise<void>;
  /** Returns it to the head of its lane. */
  putBack(): Promise<void>;
}

export interface LaneCounts {
  waiting: number;
  active: number;
}

/** First in, first out. A sweep has one for each provider, so that one can pause alone. */
export interface Lane {
  add(tasks: readonly Task[]): Promise<void>;
  take(): Promise<Lease | undefined>;
  counts(): Promise<LaneCounts>;
  /** Drops every task. */
  clear(): Promise<void>;
  /** Frees what this process holds open for the lane. */
  close(): Promise<void>;
}

/** Small shared notes. One that is given a lifetime vanishes unless it is written again. */
export interface Notes {
  set(topic: string, name: string, value: string, lifetimeMs?: number): Promise<void>;
  /** Sets it, or renews it, unless it holds another value. True when it now holds this one. */
  claim(topic: string, name: string, value: string, lifetimeMs: number): Promise<boolean>;
  get(topic: string, name: string): Promise<string | undefined>;
  all(topic: string): Promise<Map<string, string>>;
  delete(topic: string, name: string): Promise<void>;
}

/** Hands out work. It holds nothing that cannot be made again from the store. */
export interface Board {
  /** Names the fleet. Null for a board that lives in one process. */
  fleet: string | null;
  /** How long a silent worker keeps its tasks. */
  lockMs: number;
  notes: Notes;
  lane(name: string): Lane;
  close(): Promise<void>;
}
