import { type Fields, fieldsOf, listOf } from "../../runner-image/hosts/fields.ts";
import type { Billable } from "../budget/prices.ts";
import { longestOutput } from "../budget/worst-case.ts";
import { type Api, addedTokens, type Inspection } from "./api.ts";
import { countIn, partsIn, textIn } from "./json.ts";

/** The provider scales an image down to 4,784 tokens. */
const imageTokens = 5_000;
const builtInToolTokens = 5_000;

const clientTool = /^(custom$|(bash|text_editor|computer|memory)_)/;
const webTool = /^web_(search|fetch)_/;

function inspect(body: Fields, bytes: number): Inspection {
  const tools = listOf(body.tools);
  const types = tools.map((tool) => textIn(tool.type) ?? "custom");
  const parts = [...partsIn(body.system), ...partsIn(body.messages)];
  const webTools = tools.filter((tool) => webTool.test(textIn(tool.type) ?? ""));
  const searches = webTools.reduce((sum, tool) => sum + (countIn(tool.max_uses) ?? Infinity), 0);
  const compacts =
    Boolean(body.compaction) ||
    listOf(fieldsOf(body.context_management).edits).some(({ type }) =>
      textIn(type)?.startsWith("compact"),
    );

  let input = bytes + addedTokens;
  input += builtInToolTokens * types.filter((type) => type !== "custom").length;
  for (const part of parts) {
    const source = fieldsOf(part.source);
    if (part.type === "image") input += imageTokens - (textIn(source.data)?.length ?? 0);
    if (part.type === "document" && source.type !== "text" && source.type !== "content") {
      input = Infinity;
    }
  }

  const longCache = [body, ...tools, ...parts].some(
    (part) => (fieldsOf(part.cache_control).ttl ?? "5m") !== "5m",
  );
  const urls = parts.filter((part) => fieldsOf(part.source).type === "url");
  return {
    demand: {
      input: searches > 0 || compacts || body.thread ? Infinity : input,
      output: countIn(body.max_tokens) ?? longestOutput(""),
      passes: (1 + searches) * (compacts ? 2 : 1),
      searches,
      longCache,
      tier: textIn(body.speed),
      regional: body.inference_geo === "us",
    },
    web: [...types.filter((type) => webTool.test(type)), ...urls.map(() => "a source by URL")],
    unmetered: [
      ...types.filter((type) => !clientTool.test(type) && !webTool.test(type)),
      ...["mcp_servers", "container", "fallbacks"].filter(
        (name) => [body[name] ?? []].flat().length > 0,
      ),
    ],
  };
}

function billableIn(usage: Fields): Billable | undefined {
  if (countIn(usage.input_tokens) === undefined) return undefined;
  if (countIn(usage.output_tokens) === undefined) return undefined;
  // The totals leave out a compaction, which only the list of passes has.
  const compactions = listOf(usage.iterations).filter(({ type }) => type === "compaction");
  const sum = (pick: (pass: Fields) => unknown): number =>
    [usage, ...compactions].reduce((total, pass) => total + (countIn(pick(pass)) ?? 0), 0);
  const cacheWrite = sum((pass) => pass.cache_creation_input_tokens);
  const longCacheWrite = sum((pass) => fieldsOf(pass.cache_creation).ephemeral_1h_input_tokens);
  return {
    input: sum((pass) => pass.input_tokens),
    cacheRead: sum((pass) => pass.cache_read_input_tokens),
    cacheWrite,
    longCacheWrite: Math.min(longCacheWrite, cacheWrite),
    output: sum((pass) => pass.output_tokens),
    searches: sum((pass) => fieldsOf(pass.server_tool_use).web_search_requests),
    tier: textIn(usage.speed),
    regional: usage.inference_geo === "us",
  };
}

export const messagesApi: Api = {
  refusalStatus: 402,
  paidPaths: ["/v1/messages"],
  freePaths: ["/v1/messages/count_tokens"],
  openingEvents: ["message_start", "ping"],
  errorBody: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  inspect,
  streamReader() {
    const usage: Fields = {};
    let model: string | undefined;
    let counted = false;
    return (event) => {
      const message = fieldsOf(event.message);
      model = textIn(message.model) ?? model;
      // Counts are running totals, and a later event gives null for one that has not changed.
      for (const [name, value] of Object.entries(fieldsOf(message.usage ?? event.usage))) {
        if (value !== null) usage[name] = value;
      }
      counted ||= event.type === "message_delta" && Boolean(event.usage);
      const complete = event.type === "message_stop";
      return {
        model,
        billable: complete && !counted ? undefined : billableIn(usage),
        complete,
        error: event.type === "error" ? fieldsOf(event.error) : undefined,
      };
    };
  },
  readWhole: (body) => ({
    model: textIn(body.model),
    billable: billableIn(fieldsOf(body.usage)),
    complete: true,
  }),
};
