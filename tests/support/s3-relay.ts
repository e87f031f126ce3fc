import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import type { Env } from "./stack.ts";

interface Transfer {
  method: string;
  /** The bucket and the key. A listing has no key. */
  path: string;
  /** Of the bodies, both ways. */
  bytes: number;
}

export interface S3Relay {
  /** The given variables, pointed at the relay. */
  env: Env;
  /** Each request that succeeded. */
  transfers: Transfer[];
  close(): void;
}

/** Stands before an S3 server, and notes what passes. */
export async function s3Relay(env: Env): Promise<S3Relay> {
  const transfers: Transfer[] = [];
  const server = createServer((incoming, outgoing) => {
    const { method = "", url = "", headers } = incoming;
    // The Host header is signed, so it goes on unchanged.
    const onward = request(env.AWS_ENDPOINT_URL ?? "", { method, path: url, headers }, (answer) => {
      const { statusCode = 502 } = answer;
      const bodies = [headers, answer.headers].map((each) => Number(each["content-length"] ?? 0));
      const bytes = method === "HEAD" ? 0 : bodies.reduce((sum, length) => sum + length);
      if (statusCode < 300) transfers.push({ method, path: url.replace(/\?.*/, ""), bytes });
      pipeline(answer, outgoing.writeHead(statusCode, answer.headers), () => {});
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    env: { ...env, AWS_ENDPOINT_URL: `http://127.0.0.1:${port}` },
    transfers,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
