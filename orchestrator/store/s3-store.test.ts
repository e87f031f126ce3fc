import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import pMap from "p-map";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCli } from "../../tests/support/cli.ts";
import { latch } from "../../tests/support/gateway.ts";
import { s3Env } from "../../tests/support/services.ts";
import { S3Store } from "./s3-store.ts";

const failure = (status, code, headers = {}) => ({
  status,
  headers,
  body: `<Error><Code>${code}</Code><Message>${code}</Message></Error>`,
});

/** A store on a server that gives the answers of AWS and R2 that the test server never does. */
async function storeAnswering(decide) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const received = { url: request.url, headers: request.headers, body: await buffer(request) };
    const { status = 200, headers, body } = (await decide(requests.push(received), received)) ?? {};
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("AWS_ENDPOINT_URL_S3", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("AWS_ACCESS_KEY_ID", "made-up");
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "made-up");
  const store = new S3Store("s3://bucket/p");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    store.close();
    server.close();
  });
  return { store, requests };
}

test.each([
  [400, "RequestTimeout"],
  [409, "ConditionalRequestConflict"],
  [429, "TooManyRequests"],
  [503, "SlowDown"],
])("a write with its sum goes again after %i %s", async (status, code) => {
  const { store, requests } = await storeAnswering((n) => n === 1 && failure(status, code));
  expect(await store.create("key", "é")).toBe(true);
  const sum = createHash("md5").update("é").digest("base64");
  expect(requests.map(({ headers }) => headers["content-md5"])).toEqual([sum, sum]);
});

test("a request goes again once a wrong clock has been corrected", async () => {
  const headers = { date: new Date(Date.now() + 3_600_000).toUTCString() };
  const { store } = await storeAnswering((n) => ({ status: n === 1 ? 403 : 200, headers }));
  expect(await store.has("key")).toBe(true);
});

test("a listing goes on from the page that failed, and leaves out folders' markers", async () => {
  const page = (keys, next = "") => ({
    body: `<ListBucketResult>${keys.map((key) => `<Contents><Key>p/${key}</Key></Contents>`).join("")}${next}</ListBucketResult>`,
  });
  const answers = [
    page(["a/", "a/2"], "<NextContinuationToken>more</NextContinuationToken>"),
    failure(503, "SlowDown"),
    page(["a/1", "a/b/"]),
  ];
  const { store, requests } = await storeAnswering((n) => answers[n - 1]);
  expect(await store.list("a/")).toEqual(["a/1", "a/2"]);
  expect(requests.map(({ url }) => url.includes("token=more"))).toEqual([false, true, true]);
});

test.each([
  [failure(301, "PermanentRedirect", { "x-amz-bucket-region": "eu-west-1" }), "in eu-west-1"],
  [failure(403, "AccessDenied", { "x-amz-bucket-region": "us-east-1" }), "s3:ListBucket"],
])("a wrong region or a denial is no absent key, and names its remedy", async (answer, advice) => {
  const { store, requests } = await storeAnswering(() => answer);
  await expect(store.has("key")).rejects.toThrow(advice);
  await expect(store.get("key")).rejects.toThrow(advice);
  expect(requests).toHaveLength(2);
});

test("no request waits for another's socket", async () => {
  const all = latch();
  const { store, requests } = await storeAnswering((n) => (n === 60 ? all.open() : all.opened));
  await pMap(Array(60).keys(), (n) => store.put(`${n}`, ""));
  expect(new Set(requests.map(({ url }) => url)).size).toBe(60);
});

test("the built command keeps the SDK's notice about Node to itself", async () => {
  const { stderr, exitCode } = await runCli(["list"], { env: s3Env() });
  expect([exitCode, stderr]).toEqual([0, expect.not.stringContaining("Warning")]);
});
