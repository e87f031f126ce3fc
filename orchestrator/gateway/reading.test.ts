import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadTariff } from "../budget/prices.ts";
import { endpointFor } from "./endpoint.ts";
import { faultIn } from "./faults.ts";
import { guidanceTest } from "./guidance.ts";
import { messagesApi } from "./messages.ts";
import { redact, streamRedactor } from "./redaction.ts";
import { responsesApi } from "./responses.ts";

describe("the endpoint", () => {
  const env = { ANTHROPIC_API_KEY: "made-up\n" };
  const at = (baseUrl, more = {}) =>
    endpointFor({ anthropic: { baseUrl } }, "anthropic", { ...env, ...more });

  test.each([
    "http://127.0.0.1:9/v1/",
    "http://localhost:9",
    "http://[::1]:9",
    "https://api.anthropic.com/",
    undefined,
  ])("may be %s", (url) => {
    expect(at(url)).toMatchObject({ key: "made-up", bearer: false, baseUrl: { pathname: "/" } });
  });

  test.each([
    "https://proxy.example",
    "http://127.0.0.1.example",
    "http://localhost.example",
    "http://127.0.0.1@proxy.example",
    "http://api.anthropic.com",
    "https://api.openai.com",
    "file:///etc",
  ])("may not be %s on a suite's word", (url) => {
    expect(at(url)).toMatch(/^providers.anthropic.baseUrl /);
  });

  test("may be what the worker's settings allow, and no other path there", () => {
    const allowed = {
      SWEEPYARD_ALLOWED_BASE_URLS: "https://a.example, https://proxy.example/team/",
    };
    expect(at("https://proxy.example/team", allowed).baseUrl.href).toBe(
      "https://proxy.example/team",
    );
    expect(at("https://proxy.example/other", allowed)).toContain("SWEEPYARD_ALLOWED_BASE_URLS");
    expect(at(undefined, { ANTHROPIC_BASE_URL: "https://own.example" }).baseUrl.host).toBe(
      "own.example",
    );
  });

  test("takes a bearer token, and names a missing or damaged key without showing it", () => {
    expect(
      endpointFor({}, "anthropic", { ANTHROPIC_API_KEY: "", ANTHROPIC_AUTH_TOKEN: "t" }),
    ).toMatchObject({ bearer: true, key: "t" });
    expect(endpointFor({}, "openai", env)).toContain("Set OPENAI_API_KEY");
    expect(endpointFor({}, "openai", { OPENAI_API_KEY: "made\nup" })).toMatch(
      /^OPENAI_API_KEY has a character/,
    );
  });
});

test.each([
  [429, { type: "rate_limit_error" }, "busy"],
  [529, { type: "overloaded_error" }, "busy"],
  [200, { code: "rate_limit_exceeded" }, "busy"],
  [
    429,
    { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } },
    "quota",
  ],
  [400, { message: "You have reached your specified workspace API usage limits." }, "quota"],
  [400, { message: "Your credit balance is too low to access the API." }, "quota"],
  [429, { code: "project_spend_limit_exceeded" }, "quota"],
  [429, { code: "credit_balance_exhausted" }, "quota"],
  [200, { code: "insufficient_quota" }, "quota"],
  [429, { code: "rate_limit_exceeded", message: "Request too large for gpt-5.5" }, "rejected"],
  [400, { message: "Unknown field: Your credit balance is too low" }, "rejected"],
  [403, { type: "permission_error" }, "key"],
  [403, { type: "invalid_request_error", code: "misalignment_policy_violation" }, "rejected"],
  [200, { code: "image_too_large" }, "rejected"],
  [200, { code: "data_residency_mismatch" }, "rejected"],
  [200, { code: "flex_unavailable" }, "busy"],
  [200, { code: "context_length_exceeded" }, "context"],
  [200, { code: "invalid_prompt" }, "rejected"],
  [200, { code: "server_error" }, "down"],
  [503, {}, "down"],
])("%i %j is %s", (status, error, kind) => {
  expect(faultIn(status, error).kind).toBe(kind);
});

test("retry-after may be seconds, milliseconds or a date, and a long one is a quota", () => {
  expect(faultIn(429, {}, { "retry-after": "7" })).toMatchObject({
    kind: "busy",
    retryAfterMs: 7000,
  });
  expect(faultIn(429, {}, { "retry-after": "7", "retry-after-ms": "20" }).retryAfterMs).toBe(20);
  expect(faultIn(429, {}, { "retry-after": "soon" }).retryAfterMs).toBeUndefined();
  expect(
    faultIn(429, {}, { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }).kind,
  ).toBe("quota");
});

test("a key is removed from a stream wherever the chunks break", () => {
  const key = "sk-sk-made-up";
  const pieces = fc.array(fc.constantFrom(key, "sk-", "sk-sk-made", "-up", "\n", "é"));
  const property = fc.property(pieces, fc.integer({ min: 1, max: 20 }), (parts, size) => {
    const whole = parts.join("");
    const redactor = streamRedactor(key);
    const chunks = whole.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
    const passed = chunks.map((chunk) => redactor.push(chunk)).join("") + redactor.end();
    expect(passed).toBe(redact(whole, key));
    expect(passed).not.toContain(key);
  });
  fc.assert(property, { seed: 1 });
});

describe("guidance", () => {
  const holds = (guidance, text) =>
    guidanceTest({ skills: [], plugins: [], ...guidance })({ system: [{ text }] });
  const instructions =
    "---\r\ntitle: x\r\n---\r\n# Rules\r\n<!-- to do -->\r\nUse <b> & tests.\r\nKeep it short.";
  const skills = [{ name: "commit", description: "Writes Ann's commit messages" }];

  test("arrives however a host dresses it, but only whole", () => {
    expect(holds({ instructions }, "  # Rules\nUse &lt;b&gt; &amp; tests. Keep it short.")).toBe(
      true,
    );
    expect(holds({ instructions }, "# Rules\nUse <b> & tests.")).toBe(false);
  });

  test("of a skill is its listing, not its name", () => {
    expect(holds({ skills }, "Then git commit.")).toBe(false);
    expect(
      holds({ skills }, "<name>commit</name><description>Writes Ann&apos;s commit messages"),
    ).toBe(true);
    expect(holds({ plugins: [{ skills }] }, "Skills:\n- demo:commit\n")).toBe(true);
  });
});

describe("a request's demand", () => {
  const ofMessage = (content, more) =>
    messagesApi.inspect({ max_tokens: 5, messages: [{ content }], ...more }, 100);
  const ofInput = (input, more) => responsesApi.inspect({ input, ...more }, 100);

  test("counts an image by its tokens, which can outnumber its bytes", () => {
    const image = { type: "image", source: { type: "base64", data: "AAAA" } };
    expect(ofMessage([{ type: "tool_result", content: [image] }]).demand.input).toBeGreaterThan(
      100 + 4784,
    );
    const output = [{ type: "input_image", image_url: "data:image/png;base64,AAAA" }];
    expect(ofInput([{ type: "function_call_output", output }]).demand.input).toBeGreaterThan(
      50_000,
    );
  });

  test("is the whole window for what the request only refers to", () => {
    const inspections = [
      ofMessage([{ type: "document", source: { type: "base64", data: "AAAA" } }]),
      ofInput([{ role: "user", content: [{ type: "input_file", file_id: "f" }] }]),
      ofInput([{ type: "item_reference", id: "i" }]),
      ofInput("Go on.", { previous_response_id: "r" }),
    ];
    for (const { demand } of inspections) expect(demand.input).toBe(Infinity);
  });

  test("sees an absent output limit, a long cache and a compaction", () => {
    expect(ofInput("Go.").demand.output).toBe(128_000);
    expect(ofMessage([{ type: "text", cache_control: { ttl: "1h" } }]).demand.longCache).toBe(true);
    expect(
      ofMessage([], { context_management: { edits: [{ type: "compact_20260112" }] } }).demand
        .passes,
    ).toBe(2);
  });

  test("finds the web in a URL and in nested tools, but not in a tool call's arguments", () => {
    const image = { type: "image", source: { type: "url", url: "https://a.example" } };
    expect(ofMessage([image]).web).toHaveLength(1);
    expect(ofMessage([{ type: "tool_use", input: { content: [image] } }]).web).toEqual([]);
    const tools = [{ type: "namespace", tools: [{ type: "function" }, { type: "web_search" }] }];
    expect(ofInput([{ type: "additional_tools", tools }])).toMatchObject({
      web: ["web_search"],
      unmetered: [],
    });
    expect(ofMessage([], { mcp_servers: [{}], fallbacks: [] }).unmetered).toEqual(["mcp_servers"]);
  });

  test("finds a tool that is defined in a message, or carried over by a compaction", () => {
    const added = (type) => ({
      type: "tool_addition",
      tool: { type: "tool_definition", definition: { type } },
    });
    expect(ofMessage([added("advisor_20260301")]).unmetered).toEqual(["advisor_20260301"]);
    const compaction = { type: "compaction", tool_changes: [added("web_fetch_20260318")] };
    expect(ofMessage([compaction]).web).toEqual(["web_fetch_20260318"]);
    expect(ofMessage([added("custom"), added("wait_20261101")]).unmetered).toEqual([]);
  });

  test("has no bound with the provider's own subagents, or in pro mode", () => {
    expect(ofInput("Go.", { multi_agent: { enabled: true } }).unmetered).toHaveLength(1);
    expect(ofInput("Go.", { reasoning: { mode: "pro" } }).unmetered).toHaveLength(1);
    const plain = { multi_agent: { enabled: false }, reasoning: { mode: "standard" } };
    expect(ofInput("Go.", plain).unmetered).toEqual([]);
  });

  test("is positive for any JSON at all", () => {
    const names = fc.constantFrom(
      "messages",
      "input",
      "system",
      "tools",
      "max_tokens",
      "max_output_tokens",
    );
    const property = fc.property(fc.dictionary(names, fc.jsonValue()), (body) => {
      for (const api of [messagesApi, responsesApi]) {
        const { demand } = api.inspect(body, JSON.stringify(body).length);
        expect(demand.input).toBeGreaterThan(0);
        expect(demand.output).toBeGreaterThanOrEqual(0);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

test("a compaction's tokens are added to the totals that leave them out", () => {
  const iterations = [
    { type: "compaction", input_tokens: 1000, output_tokens: 100 },
    { type: "message", input_tokens: 20, output_tokens: 2 },
  ];
  const { billable } = messagesApi.readWhole({
    usage: { input_tokens: 20, output_tokens: 2, iterations },
  });
  expect(billable).toMatchObject({ input: 1020, output: 102 });
});

test.each(["compaction", "message"])("a %s pass is a long prompt only by itself", async (type) => {
  // Twice 150,000 tokens at $3 a million, where 300,000 at once would be at $6.
  const pass = { type: "message", input_tokens: 150_000, output_tokens: 0 };
  const input_tokens = type === "message" ? 300_000 : 150_000;
  const usage = { input_tokens, output_tokens: 0, iterations: [{ ...pass, type }, pass] };
  const { billable } = messagesApi.readWhole({ usage });
  const tariff = await loadTariff("anthropic", "claude-sonnet-4-5", {});
  expect([billable.input, tariff.cost(billable)]).toEqual([300_000, 900_000]);
});

test("passes that do not give their cache's lifetime lose none of the total's hour-long writes", () => {
  const counts = { input_tokens: 0, output_tokens: 0 };
  const pass = { type: "message", ...counts, cache_creation_input_tokens: 500 };
  const usage = {
    ...{ ...counts, cache_creation_input_tokens: 1000, iterations: [pass, pass] },
    cache_creation: { ephemeral_1h_input_tokens: 1000 },
  };
  expect(messagesApi.readWhole({ usage }).billable.longCacheWrite).toBe(1000);
});
