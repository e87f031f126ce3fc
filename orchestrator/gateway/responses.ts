import { type Fields, fieldsOf, listOf } from "../../runner-image/hosts/fields.ts";
import type { Billable } from "../budget/prices.ts";
import { longestOutput } from "../budget/worst-case.ts";
import { type Api, addedTokens, type Inspection, type Reading } from "./api.ts";
import { countIn, partsIn, textIn } from "./json.ts";

/** Generous, since some models take an image at its original size. */
const imageTokens = 75_000;

const clientTool = /^(function|custom|namespace|local_shell|apply_patch|computer\w*)$/;
const webTool = /^web_search/;

function runsAtClient(tool: Fields): boolean {
  if (tool.type === "shell") return (fieldsOf(tool.environment).type ?? "local") === "local";
  if (tool.type === "tool_search") return tool.execution === "client";
  return clientTool.test(textIn(tool.type) ?? "");
}

function inspect(body: Fields, bytes: number): Inspection {
  const parts = partsIn(body.input);
  // Tools also arrive in input items, and inside namespaces.
  const tools = [body, ...parts].flatMap((part) => listOf(part.tools));
  for (const tool of tools) for (const inner of listOf(tool.tools)) tools.push(inner);
  const hosted = tools.filter((tool) => !runsAtClient(tool)).map(({ type }) => String(type));
  const webTools = hosted.filter((type) => webTool.test(type));
  const searches = webTools.length > 0 ? (countIn(body.max_tool_calls) ?? Infinity) : 0;
  const compacts = listOf(body.context_management).length > 0;

  let input = bytes + addedTokens;
  const urls: string[] = [];
  for (const part of parts) {
    const address = textIn(part.image_url ?? part.file_url);
    if (address && !address.startsWith("data:")) urls.push("a source by URL");
    if (part.type === "input_image" || part.type === "computer_screenshot") {
      input += imageTokens - (address?.length ?? 0);
    }
    const isReference = part.type === "item_reference" || (part.id && !part.type && !part.role);
    const isStored = part.type === "reasoning" && part.id && !part.encrypted_content;
    if (part.type === "input_file" || isReference || isStored) input = Infinity;
  }

  const recalls = body.previous_response_id || body.conversation || body.prompt;
  return {
    demand: {
      input: searches > 0 || compacts || recalls ? Infinity : input,
      output: countIn(body.max_output_tokens) ?? longestOutput(textIn(body.model) ?? ""),
      passes: (1 + searches) * (compacts ? 2 : 1),
      searches,
      longCache: false,
      tier: textIn(body.service_tier),
    },
    web: [...webTools, ...urls],
    unmetered: [
      ...hosted.filter((type) => !webTool.test(type)),
      ...(body.background ? ["background"] : []),
      // Both run the model as often as they see fit, so no limit in the request bounds them.
      ...(fieldsOf(body.multi_agent).enabled ? ["multi_agent"] : []),
      ...(fieldsOf(body.reasoning).mode === "pro" ? ["pro mode"] : []),
    ],
  };
}

function billableIn(response: Fields): Billable | undefined {
  const usage = fieldsOf(response.usage);
  const [prompt, output] = [countIn(usage.input_tokens), countIn(usage.output_tokens)];
  if (prompt === undefined || output === undefined) return undefined;
  // Here the input's count includes its cached tokens.
  const details = fieldsOf(usage.input_tokens_details);
  const cacheRead = Math.min(prompt, countIn(details.cached_tokens) ?? 0);
  const cacheWrite = Math.min(prompt - cacheRead, countIn(details.cache_write_tokens) ?? 0);
  return {
    input: prompt - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite,
    longCacheWrite: 0,
    output,
    searches: listOf(response.output).filter(({ type }) => type === "web_search_call").length,
    tier: textIn(response.service_tier),
  };
}

function readWhole(response: Fields): Reading {
  return {
    model: textIn(response.model),
    billable: billableIn(response),
    complete: !response.error,
    error: response.error ? fieldsOf(response.error) : undefined,
  };
}

export const responsesApi: Api = {
  refusalStatus: 400,
  paidPaths: ["/v1/responses", "/v1/responses/compact"],
  freePaths: ["/v1/responses/input_tokens"],
  openingEvents: ["response.created", "response.queued", "response.in_progress", "keepalive"],
  errorBody: (message) => ({
    error: { type: "invalid_request_error", code: null, param: null, message },
  }),
  inspect,
  streamReader() {
    let model: string | undefined;
    return (event) => {
      const response = fieldsOf(event.response);
      model = textIn(response.model) ?? model;
      if (event.type === "error") return { model, error: fieldsOf(event.error ?? event) };
      if (event.type === "response.failed") {
        return { model, billable: billableIn(response), error: fieldsOf(response.error) };
      }
      const isLast = event.type === "response.completed" || event.type === "response.incomplete";
      return isLast ? { ...readWhole(response), model } : { model };
    };
  },
  readWhole,
};
