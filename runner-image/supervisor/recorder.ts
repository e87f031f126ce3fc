import type { ToolCall } from "../hosts/host.ts";
import { skillsLoadedBy } from "../hosts/skill-loads.ts";
import type { AgentEvent } from "../protocol/events.ts";
import type { Guidance } from "../protocol/request.ts";
import type { ChangeTracker } from "../workspace/change-tracker.ts";
import type { Room } from "./room.ts";

/** A larger workspace is scanned at each model request, and not after each tool call as well. */
const cheapScanFiles = 2000;

/** Puts what the agent does and what the supervisor sees into one order. */
export class Recorder {
  readonly skills: string[];
  private tracker: ChangeTracker | undefined;
  private readonly openCalls = new Map<string, ToolCall>();
  private modelRequests = 0;

  constructor(
    private readonly room: Room,
    guidance: Guidance,
  ) {
    const skills = [...guidance.skills, ...guidance.plugins.flatMap((plugin) => plugin.skills)];
    this.skills = skills.map(({ name }) => name);
  }

  /** Until this, a model request is the set-up's, and is refused. */
  start(tracker: ChangeTracker): void {
    this.tracker = tracker;
  }

  scan(): void {
    for (const event of this.tracker?.scan() ?? []) this.room.emit(event);
  }

  /** False when the request would pass the turn limit, which then stops the room. */
  admitModelRequest(): boolean {
    if (!this.tracker || this.room.ending) return false;
    this.scan();
    this.room.checkLimits();
    this.modelRequests += 1;
    if (this.modelRequests > this.room.stage.limits.maxTurns) this.room.stop({ end: "turn-limit" });
    return !this.room.ending;
  }

  record(event: AgentEvent): void {
    if (event.type === "tool-call") this.openCalls.set(event.id, event);
    if (event.type === "tool-result" && (this.tracker?.size ?? 0) < cheapScanFiles) this.scan();
    this.room.emit(event);
    if (event.type !== "tool-result") return;
    const call = this.openCalls.get(event.id);
    this.openCalls.delete(event.id);
    for (const name of call ? skillsLoadedBy(call, event, this.skills) : []) {
      this.room.emit({ type: "skill-load", name });
    }
  }
}
