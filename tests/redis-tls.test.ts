import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { expect, test } from "vitest";
import { selfSigned } from "./support/certificate.ts";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { privateRedis } from "./support/services.ts";
import { endedBy, startWorker, stepSuite } from "./support/sweeps.ts";

test("a fleet runs over TLS, names the server, and refuses a certificate that it does not trust", async () => {
  const [key, cert] = await selfSigned("DNS:localhost");
  const { port } = new URL((await privateRedis()).env.SWEEPYARD_REDIS_URL);
  const front = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    pipeline(socket, connect(Number(port), "127.0.0.1"), socket, () => {}),
  );
  const names = new Set();
  front.on("secureConnection", ({ servername }) => names.add(servername));
  await once(front.listen(0, "127.0.0.1"), "listening");
  const doubting = {
    SWEEPYARD_REDIS_URL: `REDISS://localhost:${front.address().port}`,
    SWEEPYARD_STORE: tempFolder(),
  };
  expect((await runCli(["list"], { env: doubting })).stderr).toMatch(/self.signed/);

  const env = { ...doubting, NODE_EXTRA_CA_CERTS: cert };
  const worker = await startWorker(["--sandbox", "process"], { env });
  await cliOutput(["run", stepSuite(1), "--sandbox", "process"], { env });
  expect(endedBy(worker)).toBe(2);
  await worker.stop();
  front.close();
  expect([...names]).toEqual(["localhost"]);
});
