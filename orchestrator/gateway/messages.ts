import { isDeepStrictEqual } from "node:util";
import { type Fields, fieldsOf, listOf } from "../../runner-image/hosts/fields.ts";
import type { Billable, Pass } from "../budget/prices.ts";
import { longestOutput } from "../budget/worst-case.ts";
import { type Api, addedTokens, type Inspection } from "./api.ts";
import { countIn, partsIn, textIn } from "./json.ts";

/** The provider scales an image down to 4,784 tokens. */
const imageTokens = 5_000;
const builtInToolTokens = 5_000;

const clientTool = /^(custom$|(bash|text_editor|computer|memory|wait)_)/;
const webTool = /^web_(search|fetch)_/;

function inspect(body: Fields, bytes: number): Inspection {
  const parts = [...partsIn(body.system), ...partsIn(body.messages)];
  // A tool of any kind can also be defined in a message, or in what a compaction carries over.
  const changes = parts.flatMap((part) => [part, ...listOf(part.tool_changes)]);
  const defined = changes.flatMap(({ tool }) => fieldsOf(tool).definition ?? []).map(fieldsOf);
  const tools = [...listOf(body.tools), ...defined];
  const types = tools.map((tool) => textIn(tool.type) ?? "custom");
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

  const longCache = [body, ...tools, ...changes].some(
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

function tokensIn(usages: Fields[]): Pass {
  const sum = (pick: (usage: Fields) => unknown): number =>
    usages.reduce((total, usage) => total + (countIn(pick(usage)) ?? 0), 0);
  const cacheWrite = sum((usage) => usage.cache_creation_input_tokens);
  const longCacheWrite = sum((usage) => fieldsOf(usage.cache_creation).ephemeral_1h_input_tokens);
  return {
    input: sum((usage) => usage.input_tokens),
    cacheRead: sum((usage) => usage.cache_read_input_tokens),
    cacheWrite,
    longCacheWrite: Math.min(longCacheWrite, cacheWrite),
    output: sum((usage) => usage.output_tokens),
  };
}

function billableIn(usage: Fields): Billable | undefined {
  if (countIn(usage.input_tokens) === undefined) return undefined;
  if (countIn(usage.output_tokens) === undefined) return undefined;
  // The totals leave out a compaction, which only the list of passes has.
  const ofType = (kind: string) => listOf(usage.iterations).filter(({ type }) => type === kind);
  const [compactions, messages] = [ofType("compaction"), ofType("message")];
  // A stream gives the split between cache lifetimes only at its start, so passes may add to it.
  const totalsOf = (usages: Fields[]) => ({ ...tokensIn(usages), longCacheWrite: 0 });
  const addsUp =
    messages.length > 1 &&
    isDeepStrictEqual(totalsOf(messages), totalsOf([usage])) &&
    tokensIn(messages).longCacheWrite >= tokensIn([usage]).longCacheWrite;
  const passes = [...(addsUp ? messages : [usage]), ...compactions];
  return {
    ...tokensIn(passes),
    passes: passes.map((pass) => tokensIn([pass])),
    searches: countIn(fieldsOf(usage.server_tool_use).web_search_requests) ?? 0,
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
