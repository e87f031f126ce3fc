import type { SessionEvent } from "../runner-image/protocol/events.ts";
import type { Outcome } from "../runner-image/protocol/outcome.ts";

/** What a check may know of a session. It names neither the arm nor the model. */
export interface Evidence {
  /** When false, more might have happened: only a verdict that nothing could undo may stand. */
  complete: boolean;
  outcome: Outcome;
  events: SessionEvent[];
  /** The last turn's final message. */
  reply: string;
  diff: string;
  /** A workspace file as the agent first saw it. */
  before(path: string): Promise<Buffer | undefined>;
  /** A workspace file as the session left it. */
  after(path: string): Promise<Buffer | undefined>;
}
