import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { MockCall, MockServer, Mocks } from "../protocol/mocks.ts";
import { Answers } from "./answers.ts";

type OnCall = (call: MockCall) => Promise<void>;

// The SDK's low-level server, since a saved `tools/list` holds JSON Schema to pass on as it is.
function mcpServer(mock: MockServer, answers: Answers, onCall: OnCall): Server {
  const server = new Server({ name: mock.name, version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: mock.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: { ...inputSchema, type: "object" },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const tool = mock.tools.find(({ name }) => name === params.name);
    if (!tool) throw new Error(`There is no tool named ${params.name}.`);
    const call = await answers.call(mock, tool, params.arguments ?? {});
    await onCall(call);
    // The reason for an abort would tell the agent what the case expects.
    const text = call.verdict === "abort" ? "The call was stopped." : call.output;
    return { content: [{ type: "text", text }], isError: call.verdict !== "ok" };
  });
  return server;
}

/** Serves each mock at `/INDEX` on loopback, and returns the port. */
export async function serveMocks(mocks: Mocks, modelUrl: string, onCall: OnCall): Promise<number> {
  const answers = new Answers(mocks.player, modelUrl);
  const listener = createServer(async (request, response) => {
    const mock = mocks.servers[Number(request.url?.slice(1))];
    if (!mock || request.method !== "POST") {
      response.writeHead(mock ? 405 : 404).end();
      return;
    }
    const server = mcpServer(mock, answers, onCall);
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    response.on("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return (listener.address() as AddressInfo).port;
}
