import { fork } from "node:child_process";
import { join } from "node:path";
import type { MockCall, Mocks } from "../protocol/mocks.ts";

export interface MockSettings {
  /** The names of the arm's plugins. */
  plugins: string[];
  /** The gateway's address, without `/v1`. */
  modelUrl: string;
  onCall(call: MockCall): void;
  /** The bundled entry, which by default lies beside the running one. */
  entry?: string;
}

export interface RunningMocks {
  /** By server name. */
  urls: Record<string, string>;
  stop(): void;
}

/** The servers get a process of their own, so that other sessions never load the MCP SDK. */
export async function startMocks(mocks: Mocks, settings: MockSettings): Promise<RunningMocks> {
  const servers = mocks.servers.filter(
    ({ plugin }) => plugin === undefined || settings.plugins.includes(plugin),
  );
  if (servers.length === 0) return { urls: {}, stop() {} };

  const entry = settings.entry ?? join(__dirname, "mocks.cjs");
  const child = fork(entry, { stdio: ["ignore", "ignore", "ignore", "ipc"], execArgv: [] });
  const port = await new Promise<number>((resolve, reject) => {
    child.on("error", reject);
    child.on("exit", (code) => reject(new Error(`The MCP mocks ended with code ${code}.`)));
    child.on("message", (message: MockCall | { port: number }) => {
      if ("port" in message) resolve(message.port);
      else settings.onCall(message);
    });
    child.send({ mocks: { ...mocks, servers }, modelUrl: settings.modelUrl });
  });
  const urls = servers.map(({ name }, index) => [name, `http://127.0.0.1:${port}/${index}`]);
  return { urls: Object.fromEntries(urls), stop: () => child.kill() };
}
