import { expect, onTestFinished, test } from "vitest";
import { cliOutput } from "./support/cli.ts";
import { largeRepositorySuite } from "./support/large-repository.ts";
import { s3Relay } from "./support/s3-relay.ts";
import { privateRedis, s3Env } from "./support/services.ts";
import { endedBy, startWorker, statusOf, stepSuite } from "./support/sweeps.ts";

const inProcess = ["--sandbox", "process"];

async function relayTo(env) {
  const relay = await s3Relay(env);
  onTestFinished(relay.close);
  return relay;
}

const passing = ({ transfers }, method, folder) =>
  transfers.filter((each) => each.method === method && each.path.includes(`/${folder}/`));

test("a repository is stored once and sent to a worker once, and a session stores its change", async () => {
  const [suite, redis] = await Promise.all([largeRepositorySuite(40), privateRedis()]);
  onTestFinished(() => redis.stop());
  const env = { ...s3Env(), ...redis.env };
  const [launcher, line] = [await relayTo(env), await relayTo(env)];
  const worker = await startWorker(inProcess, { env: line.env });
  for (const id of ["first", "second"]) {
    await cliOutput(["run", suite, "--id", id, "--reps", "2", ...inProcess], { env: launcher.env });
  }
  expect(endedBy(await worker.stop())).toBe(4);

  const [tree, ...again] = passing(launcher, "PUT", "blobs");
  expect(tree.bytes).toBeGreaterThan(200_000);
  expect(again).toEqual([]);
  expect(passing(line, "GET", "blobs")).toEqual([{ ...tree, method: "GET" }]);
  const evidence = passing(line, "PUT", "evidence").map(({ bytes }) => bytes);
  expect(evidence).toHaveLength(4);
  expect(Math.max(...evidence)).toBeLessThan(10_000);
});

test("status and resume download no receipt", async () => {
  const relay = await relayTo(s3Env());
  const { env } = relay;
  await cliOutput(["run", stepSuite(2), "--id", "s", "--no-score", ...inProcess], { env });
  const downloads = (...folders) => folders.flatMap((folder) => passing(relay, "GET", folder));
  // Each is read once, for the index.
  expect(downloads("receipts")).toHaveLength(4);
  relay.transfers.length = 0;

  expect(await statusOf("s", env)).toMatchObject({ done: 4 });
  expect(downloads("started", "receipts", "evidence", "index")).toEqual([]);
  await cliOutput(["resume", "s", "--no-score", ...inProcess], { env });
  expect(downloads("started", "receipts", "evidence")).toEqual([]);
});
