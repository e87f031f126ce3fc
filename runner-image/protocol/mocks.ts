import * as z from "zod";

/** A type's name, a `/pattern/`, a literal, or a list of literals. */
const literal = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export const expectationSchema = z.union([literal, z.array(literal)]);
export type Expectation = z.infer<typeof expectationSchema>;

/** `abort`: the agent broke the mock's terms. `fault`: the mock itself could not answer. */
const mockAnswerSchema = z.object({
  verdict: z.enum(["ok", "tool_error", "abort", "fault"]),
  output: z.string(),
});
export type MockAnswer = z.infer<typeof mockAnswerSchema>;

export const recordingSchema = mockAnswerSchema.extend({
  input: z.record(z.string(), z.unknown()),
});

const mockToolSchema = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
  /** `fixed` answers with its body. With `agent`, a model plays the server as the body describes. */
  type: z.enum(["fixed", "agent"]),
  body: z.string(),
  /** By dotted path into the call's input. A call that breaks one ends the session. */
  expect: z.record(z.string(), expectationSchema),
  error: z.boolean(),
  abortWhen: z.string().optional(),
  /** Each answers the same input again, in place of the model. */
  recordings: z.array(recordingSchema),
});
export type MockTool = z.infer<typeof mockToolSchema>;

const mockServerSchema = z.object({
  /** The name that the host knows it by. */
  name: z.string(),
  /** The plugin that declares it. An arm without that plugin does not get it. */
  plugin: z.string().optional(),
  tools: z.array(mockToolSchema),
  /** What `{{file:PATH}}` can name. */
  files: z.record(z.string(), z.string()),
});
export type MockServer = z.infer<typeof mockServerSchema>;

/** Stand-ins for MCP servers. The supervisor serves them, so the agent cannot read them. */
export const mocksSchema = z.object({
  servers: z.array(mockServerSchema),
  /** The model that plays the `agent` tools, and the most calls that it answers. */
  player: z.object({ model: z.string(), calls: z.number().int().positive() }).optional(),
});
export type Mocks = z.infer<typeof mocksSchema>;

export const mockCallSchema = recordingSchema.extend({
  type: z.literal("mock-call"),
  server: z.string(),
  tool: z.string(),
});
export type MockCall = z.infer<typeof mockCallSchema>;

/** The pattern that an expectation spells as `/source/flags`, if it spells one. */
export function expectedPattern(expectation: Expectation): RegExp | undefined {
  const [, source, flags] = /^\/(.+)\/([is]*)$/s.exec(String(expectation)) ?? [];
  return typeof expectation === "string" && source ? new RegExp(source, flags) : undefined;
}
