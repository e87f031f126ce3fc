import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { cliOutput, runCli, startCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, privateRedis, runnerImage } from "./support/services.ts";
import { exec } from "./support/stack.ts";
import { endedBy, newId, receiptsOf, startWorker, statusOf, stepSuite } from "./support/sweeps.ts";

const redis = await privateRedis();
const fleetEnv = () => ({ ...redis.env, SWEEPYARD_STORE: tempFolder() });
const inProcess = ["--sandbox", "process"];
const detach = (suite, id, env, flags = inProcess) =>
  cliOutput(["run", suite, "--id", id, "--detach", ...flags], { env });
const finished = (id, env) =>
  expect.poll(async () => (await statusOf(id, env)).phase, { interval: 1_000 }).toBe("finished");

test("two sweeps share a worker evenly, and are scored with no launcher there", async () => {
  const env = fleetEnv();
  expect(await detach(stepSuite(5), "large", env)).toBe("large\n");
  const hungUp = startCli(["run", stepSuite(2), "--id", "small", ...inProcess], { env });
  await expect.poll(() => statusOf("small", env).catch(() => {})).toMatchObject({ queued: 4 });
  await hungUp.stop("SIGHUP");
  const worker = await startWorker([...inProcess, "-j", "1"], { env });
  await expect.poll(() => worker.stderr.split("sweep stopped").length).toBe(3);
  const order = [...worker.stderr.matchAll(/"sweep":"(\w+)".*session ended/g)].map(([, id]) => id);
  expect(order.slice(0, 9).filter((id) => id === "small")).toHaveLength(4);
  expect(await cliOutput(["results", "large", "--format", "csv"], { env })).toContain("pass");

  const health = /"health":"([^"]+)"/.exec(worker.stderr)[1];
  expect(health).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await fetch(`${health}/healthz`)).status).toBe(200);
  expect(await (await fetch(`${health}/metrics`)).text()).toContain(
    'sweepyard_sessions_total{status="completed"} 14',
  );
  await worker.stop();
});

test("SIGTERM drains a worker, Ctrl-C pauses the sweep, and resume goes on", async () => {
  const [env, folder] = [fleetEnv(), tempFolder()];
  const suite = stepSuite(
    2,
    `touch ${folder}/reached; until [ -e ${folder}/open ]; do sleep 0.05; done`,
  );
  const first = await startWorker([...inProcess, "-j", "1"], { env });
  const run = startCli(["run", suite, "--id", "s", ...inProcess], { env });
  await expect.poll(() => exec("ls", [folder])).toMatchObject({ stdout: "reached\n" });
  expect(await statusOf("s", env)).toMatchObject({
    running: 1,
    queued: 3,
    workers: [{ slots: 1 }],
  });
  expect((await run.stop("SIGINT")).exitCode).toBe(130);
  first.kill("SIGTERM");
  await first.until(/draining/);
  writeFolder({ open: "" }, folder);
  expect((await first.done).exitCode).toBe(0);
  expect(await receiptsOf("s", env)).toMatchObject([{ status: "completed" }]);

  const second = await startWorker(inProcess, { env });
  await second.until(/sweep stopped/);
  expect(await statusOf("s", env)).toMatchObject({ phase: "paused", done: 1 });
  await cliOutput(["resume", "s"], { env });
  expect(endedBy(second)).toBe(3);
  await second.stop();
});

test("a worker with another image stays out of a sweep, and says so", async () => {
  const [id, env] = [newId("images"), { ...fleetEnv(), ...dockerEnv() }];
  const other = `sweepyard-test:${randomUUID()}`;
  const docker = (...args) =>
    exec("docker", args, { env: { ...process.env, DOCKER_BUILDKIT: "0" } });
  await docker(
    "build",
    "-t",
    other,
    writeFolder({ Dockerfile: `FROM ${await runnerImage()}\nENV OTHER=1\n` }),
  );
  const first = await startWorker(["-j", "1"], { env });
  await detach(stepSuite(3, "sleep 0.5"), id, env, []);
  await first.until(/joined/);
  await first.stop();

  const second = await startWorker(["--image", other], { env });
  await second.until(/--any-image/);
  await expect.poll(() => cliOutput(["status", id], { env })).toContain(other);
  expect(endedBy(second)).toBe(0);
  await cliOutput(["resume", id, "--any-image", "--detach"], { env });
  await finished(id, env);
  await second.stop();
  await docker("rmi", other);
});

test("a Redis that is not there is named at once, without its password", async () => {
  const gone = await privateRedis();
  await gone.stop();
  const url = gone.env.SWEEPYARD_REDIS_URL.replace("//", "//:made-up-password@");
  const { exitCode, stderr } = await runCli(["run", stepSuite(1), "--redis", url]);
  expect(exitCode).toBe(3);
  expect(stderr).toContain("Cannot reach Redis at 127.0.0.1");
  expect(stderr).not.toContain("made-up-password");
});
