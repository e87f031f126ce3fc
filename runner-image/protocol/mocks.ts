import { z } from "zod";

/** A type's name, a `/pattern/`, a literal, or a list of literals. */
const literal = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export const expectationSchema = z.union([literal, z.array(literal)]);
export type Expectation = z.infer<typeof expectationSchema>;

export const mockToolSchema = z.object({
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
});
export type MockTool = z.infer<typeof mockToolSchema>;

export const mockServerSchema = z.object({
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

export const mockCallSchema = z.object({
  type: z.literal("mock-call"),
  server: z.string(),
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** `abort`: the agent broke the mock's terms. `fault`: the mock itself could not answer. */
  verdict: z.enum(["ok", "tool_error", "abort", "fault"]),
  output: z.string(),
});
export type MockCall = z.infer<typeof mockCallSchema>;
