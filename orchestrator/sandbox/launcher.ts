import type { Duplex } from "node:stream";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { ServiceError } from "../errors.ts";
import type { Run, Sandbox } from "./sandbox.ts";

/** The case's own image could not be had, though the engine is sound. */
export class CaseImageError extends ServiceError {}

/** One running supervisor. */
export interface Instance {
  /** Its standard input and output. */
  stdio: Duplex;
  /** The id of the image that it runs in. */
  image: string | null;
  /** Why it went away without an answer. */
  postMortem(): Promise<{ outOfMemory: boolean; detail: string }>;
  /** Never throws. */
  remove(): Promise<void>;
}

/** All that differs between the kinds of sandbox. */
export interface Launcher extends Pick<Sandbox, "identity" | "ping" | "reap"> {
  launch(stage: Stage, run: Run): Promise<Instance>;
}
