import type { Plan } from "../plan/plan.ts";
import type { ScriptedModel } from "../rehearsal/scripted-model.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Yard } from "../sweep/yard.ts";
import type { Parcel, Spool } from "./spool.ts";

/** All that one task has to work with. */
export interface Shift extends Yard {
  plan: Plan;
  sandbox: Sandbox;
  blobs: Blobs;
  spool: Spool;
  labels: Record<string, string>;
  /** Someone held the task before. */
  redelivered: boolean;
  /** Its reason is an `Interruption`. */
  signal: AbortSignal;
  scriptedModel(): Promise<ScriptedModel>;
  /** Repeats a write through an outage. */
  persist(write: () => Promise<void>): Promise<void>;
  /** Returns when the store has the attempt, or when the worker must leave it on its disk. */
  deliver(parcel: Parcel): Promise<void>;
  /** `budget`: the task's lane should hand out no more for now. `provider`: its slot is free. */
  waiting(on: "budget" | "provider" | undefined): void;
}
