import type { SessionEvent } from "../runner-image/protocol/events.ts";
import { evidenceMembers, type Outcome } from "../runner-image/protocol/outcome.ts";

/** What a check may know of a session. It names neither the arm nor the model. */
export interface Evidence {
  /** When false, more might have happened: only a verdict that nothing could undo may stand. */
  complete: boolean;
  /** The agent finished its turns, although its event log may have been cut. */
  finished: boolean;
  /** The case's own requests, without what an arm adds. */
  requests: string[];
  outcome: Outcome;
  events: SessionEvent[];
  /** The last turn's final message. */
  reply: string;
  /** One of `evidenceMembers`. It and the next two throw `Unsettled` for what was cut or lost. */
  member(name: string): Buffer | undefined;
  /** A workspace file as the agent first saw it. */
  before(path: string): Promise<Buffer | undefined>;
  /** A workspace file as the session left it. */
  after(path: string): Promise<Buffer | undefined>;
}

/** The evidence cannot support a verdict. The check is `unknown`, for this reason. */
export class Unsettled extends Error {}

/** A service or the budget failed the check. It is `unknown` until the next `score`. */
export class Unavailable extends Error {}

/** For a verdict that rests on something not having happened. */
export function requireWholeRecord({ complete }: Evidence): void {
  if (!complete) throw new Unsettled("The record ends early, so more might have happened.");
}

/** For a verdict on the order of events, which a gap among them could reverse. */
export function requireUnbrokenRecord({ outcome }: Evidence): void {
  if (outcome.cut.includes(evidenceMembers.events)) throw new Unsettled("The event log was cut.");
}
