import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import tls from "node:tls";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { selfSigned } from "../tests/support/certificate.ts";
import { gatewayRig, plantedKey } from "../tests/support/gateway.ts";
import { endpointFor } from "./gateway/endpoint.ts";
import { proxyFor } from "./proxy.ts";
import { S3Store } from "./store/s3-store.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function useProxy(address, except = "") {
  for (const name of ["https_proxy", "HTTPS_PROXY"]) vi.stubEnv(name, address);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, except);
}

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Sends every tunnel to one port on loopback, or refuses it. Returns the requests for one. */
async function startProxy(port) {
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push({ url, headers });
    if (!port) return socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  });
  useProxy(`http://user:made-up-password@127.0.0.1:${await portOf(proxy)}`);
  return tunnels;
}

/** A proxy behind which a plain server on loopback answers over TLS, by this name. */
async function proxyTo(name, port) {
  const [key, cert] = (await selfSigned(`DNS:${name}`)).map((file) => readFileSync(file));
  const front = tls.createServer({ key, cert }, (socket) =>
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {}),
  );
  // NODE_EXTRA_CA_CERTS is read only when a process starts.
  const trust = tls.createSecureContext({ ca: cert });
  vi.spyOn(tls, "createSecureContext").mockReturnValue(trust);
  return startProxy(await portOf(front));
}

const regional = "https://eu.api.openai.com";
const rigAt = () =>
  gatewayRig(
    () => ({ usage: { input: 1_000, output: 0 } }),
    { baseUrl: regional },
    { env: { OPENAI_API_KEY: plantedKey, OPENAI_BASE_URL: regional } },
  );

test("a model call takes the proxy's tunnel, which hides the key, and pays its region's price", async () => {
  const { open, mock } = await rigAt();
  const tunnels = await proxyTo("eu.api.openai.com", Number(new URL(mock.baseUrl).port));

  const meter = open({ provider: "openai", model: "gpt-5.5" });
  expect(await meter.call({ model: "gpt-5.5" })).toMatchObject({ status: 200 });
  expect((await meter.close()).costUsd).toBeCloseTo(0.0055, 9);
  expect(tunnels[0].url).toBe("eu.api.openai.com:443");
  expect(JSON.stringify(tunnels)).not.toContain(plantedKey);
});

test("a proxy's refusal costs nothing, and is not taken for a rejected key", async () => {
  await startProxy();
  const meter = (await rigAt()).open({ provider: "openai" });
  await meter.call();
  const { calls, costUsd, stop } = await meter.close();
  expect([calls, costUsd, stop.kind]).toEqual([0, 0, "provider"]);
  expect(stop.message).toMatch(/the proxy at 127.0.0.1:\d+ answered 403$/);
});

test("the store takes the proxy too", async () => {
  const server = createServer((_, response) =>
    response.writeHead(200, { "content-length": 0 }).end(),
  );
  const tunnels = await proxyTo("store.invalid", await portOf(server));
  vi.stubEnv("AWS_ENDPOINT_URL_S3", "https://store.invalid");
  vi.stubEnv("AWS_ACCESS_KEY_ID", "made-up");
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "made-up");
  const store = new S3Store("s3://bucket");
  onTestFinished(() => store.close());
  expect(await store.has("key")).toBe(true);
  expect(tunnels[0].url).toBe("store.invalid:443");
});

test("NO_PROXY, loopback and plain HTTP go straight, and a proxy of another kind is refused", () => {
  useProxy("http://127.0.0.1:9", "a.example, .b.example");
  const straight = [
    "https://a.example",
    "https://x.b.example",
    "https://[::1]",
    "http://c.example",
  ];
  for (const url of straight) expect(proxyFor(new URL(url))).toBeUndefined();
  expect(proxyFor(new URL("https://c.example")).port).toBe("9");
  useProxy("socks5://127.0.0.1:9");
  expect(endpointFor({}, "openai", { OPENAI_API_KEY: "made-up" })).toMatch(/^HTTPS_PROXY/);
});
