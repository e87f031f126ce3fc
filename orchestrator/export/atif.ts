import type { EventOf, SessionEvent } from "../../runner-image/protocol/events.ts";
import type { Receipt } from "../sweep/receipt.ts";

// The Agent Trajectory Interchange Format. Its validators reject unknown keys, so all that is
// particular to Sweepyard goes under `extra`.

interface Step {
  step_id: number;
  timestamp: string;
  source: "system" | "user" | "agent";
  message: string;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object; extra: object }[];
  observation?: { results: { source_call_id: string; content: string; extra: object }[] };
}

class Steps {
  readonly list: Step[] = [];
  private readonly byCall = new Map<string, Step>();

  constructor(private readonly startedAt: number) {}

  add(source: Step["source"], text: string, { at }: SessionEvent): Step {
    const timestamp = new Date(this.startedAt + at).toISOString();
    // Python's validators refuse half a surrogate pair, which cutting a text can leave.
    const message = text.toWellFormed();
    const step = { step_id: this.list.length + 1, timestamp, source, message };
    this.list.push(step);
    return step;
  }

  /** A model's text and the calls that follow it, up to the first result, are one step. */
  call(event: EventOf<"tool-call">): void {
    const last = this.list.at(-1);
    const step =
      last?.source === "agent" && !last.observation ? last : this.add("agent", "", event);
    step.tool_calls ??= [];
    step.tool_calls.push({
      tool_call_id: event.id,
      function_name: event.tool,
      arguments: event.input,
      extra: { kind: event.kind, parent: event.parent },
    });
    this.byCall.set(event.id, step);
  }

  /** A result must sit in the step that made its call. */
  result(event: EventOf<"tool-result">): void {
    const { id, output, outcome, exitCode, cut } = event;
    const step = this.byCall.get(id);
    if (!step) return;
    step.observation ??= { results: [] };
    step.observation.results.push({
      source_call_id: id,
      content: output.toWellFormed(),
      extra: { outcome, exit_code: exitCode, cut },
    });
  }
}

/** None where the session has no step, since ATIF asks for one at least. */
export function trajectoryOf(receipt: Receipt, events: readonly SessionEvent[]) {
  const steps = new Steps(Date.parse(receipt.startedAt));
  for (const event of events) {
    if (event.type === "request") steps.add("user", event.text, event);
    if (event.type === "message") steps.add("agent", event.text, event);
    if (event.type === "notice") steps.add("system", event.text, event);
    if (event.type === "tool-call") steps.call(event);
    if (event.type === "tool-result") steps.result(event);
  }
  if (steps.list.length === 0) return undefined;
  const { sweep, id, usage, host, versions, script } = receipt;
  return {
    schema_version: "ATIF-v1.7",
    session_id: `${sweep}/${id}`,
    agent: { name: host, version: versions.host ?? versions.runner, model_name: receipt.modelId },
    notes: script && `The script ${script} played this session. It is no evidence about any model.`,
    steps: steps.list,
    final_metrics: {
      total_prompt_tokens: usage.input + usage.cacheRead + usage.cacheWrite,
      total_completion_tokens: usage.output,
      total_cached_tokens: usage.cacheRead,
      total_cost_usd: receipt.costUsd ?? undefined,
      total_steps: steps.list.length,
      extra: { cache_write_tokens: usage.cacheWrite },
    },
    extra: { receipt },
  };
}
