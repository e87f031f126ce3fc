import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { privateEngine, privateRedis, s3Env } from "./support/services.ts";
import { containersOf, endedBy, resultsOf, startWorker, stepSuite } from "./support/sweeps.ts";

async function relay(ends, under = []) {
  const script = fileURLToPath(new URL("./support/relay.mjs", import.meta.url));
  const [program, ...args] = [...under, process.execPath, script, ...ends];
  const child = spawn(program, args);
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

test("two machines, each with its own network and engine, finish across a partition", {
  timeout: 300_000,
}, async () => {
  const env = { ...s3Env(), ...(await privateRedis()).env };
  const folder = tempFolder();
  const links = [env.SWEEPYARD_REDIS_URL, env.AWS_ENDPOINT_URL]
    .map((url) => new URL(url).port)
    .map((port) => [port, `${folder}/${port}`]);
  await relay(links.flatMap((link) => link.toReversed()));

  async function machine() {
    const engine = await privateEngine({ ownNetwork: true });
    const under = ["nsenter", `--net=/proc/${engine.pid}/ns/net`];
    const link = await relay(links.flat(), under);
    const worker = await startWorker(["-j", "2", "--lock-seconds", "4"], {
      env: { ...env, ...engine.env },
      under,
    });
    return { engine, link, worker };
  }
  const [near, far] = await Promise.all([machine(), machine()]);
  const run = startCli(["run", stepSuite(20, "sleep 0.7"), "--id", "apart"], { env });
  await expect.poll(() => endedBy(far.worker)).toBeGreaterThan(0);

  // A frozen relay answers nothing and closes nothing, as a cut cable does.
  far.link.kill("SIGSTOP");
  const atCut = endedBy(near.worker);
  await sleep(6_000);
  await expect.poll(() => endedBy(near.worker)).toBeGreaterThan(atCut);
  const beforeHealing = endedBy(far.worker);
  far.link.kill("SIGCONT");

  expect((await run.done).exitCode).toBe(0);
  expect(endedBy(far.worker)).toBeGreaterThan(beforeHealing);
  const results = await resultsOf("apart", env);
  expect(new Set(results.map(({ arm, rep }) => `${arm} ${rep}`)).size).toBe(40);
  expect(results.map(({ status }) => status)).toEqual(Array(40).fill("completed"));
  for (const { worker, engine } of [near, far]) {
    await worker.stop();
    expect(await containersOf("apart", engine.env)).toEqual([]);
  }
});
