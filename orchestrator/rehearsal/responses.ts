import type { Move } from "./moves.ts";
import type { Answer, Reply } from "./player.ts";

/** The finished item, the fields that are empty when it starts, and the events in between. */
function itemOf(id: string, move: Move) {
  if ("text" in move) {
    const part = { type: "output_text", text: move.text, annotations: [] };
    return {
      item: { type: "message", id: `msg_${id}`, role: "assistant", content: [part] },
      emptied: { content: [] },
      deltas: [
        { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
        { type: "response.output_text.delta", content_index: 0, delta: move.text },
      ],
    };
  }
  const call = { call_id: `call_${id}`, name: move.tool };
  if (typeof move.input === "string") {
    return {
      item: { type: "custom_tool_call", id: `ctc_${id}`, ...call, input: move.input },
      emptied: { input: "" },
      deltas: [{ type: "response.custom_tool_call_input.delta", delta: move.input }],
    };
  }
  const json = JSON.stringify(move.input);
  return {
    item: { type: "function_call", id: `fc_${id}`, ...call, arguments: json },
    emptied: { arguments: "" },
    deltas: [{ type: "response.function_call_arguments.delta", delta: json }],
  };
}

/** A reply in the form of OpenAI's Responses API. */
export function responsesAnswer({ id, model, move, usage }: Reply): Answer {
  const { item, emptied, deltas } = itemOf(id, move);
  const done = { ...item, status: "completed" };
  const input = usage.input + usage.cacheRead;
  const whole = {
    id: `resp_${id}`,
    object: "response",
    model,
    status: "completed",
    output: [done],
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + usage.output,
    },
  };
  const events = [
    {
      type: "response.created",
      response: { ...whole, status: "in_progress", output: [], usage: null },
    },
    {
      type: "response.output_item.added",
      output_index: 0,
      item: { ...item, ...emptied, status: "in_progress" },
    },
    ...deltas.map((delta) => ({ ...delta, output_index: 0, item_id: item.id })),
    { type: "response.output_item.done", output_index: 0, item: done },
    { type: "response.completed", response: whole },
  ];
  return { whole, events: events.map((event, index) => ({ ...event, sequence_number: index })) };
}
