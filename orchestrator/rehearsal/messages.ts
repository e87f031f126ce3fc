import type { Answer, Reply } from "./player.ts";

/** A reply in the form of Anthropic's Messages API. */
export function messagesAnswer({ id, model, move, usage }: Reply): Answer {
  const [block, emptied, delta] =
    "text" in move
      ? [{ type: "text", text: move.text }, { text: "" }, { type: "text_delta", text: move.text }]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: move.tool, input: move.input },
          { input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
        ];
  const stop = { stop_reason: "text" in move ? "end_turn" : "tool_use", stop_sequence: null };
  const counts = {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  const whole = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [block],
    ...stop,
    usage: counts,
  };
  const opening = {
    ...whole,
    content: [],
    stop_reason: null,
    usage: { ...counts, output_tokens: 1 },
  };
  return {
    whole,
    events: [
      { type: "message_start", message: opening },
      { type: "content_block_start", index: 0, content_block: { ...block, ...emptied } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: stop, usage: { output_tokens: usage.output } },
      { type: "message_stop" },
    ],
  };
}
