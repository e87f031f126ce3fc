import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PutBucketPolicyCommand, S3Client } from "@aws-sdk/client-s3";
import { afterAll, beforeAll, describe, expect, onTestFailed, test } from "vitest";
import { parse } from "yaml";
import { packageRoot } from "../orchestrator/package-root.ts";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { dockerEnv, privateEngine, privateS3, runnerImage } from "./support/services.ts";
import { condaProgram, exec } from "./support/stack.ts";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");

const run = (program, args, env) =>
  exec(program, args, {
    cwd: packageRoot,
    env: { PATH: process.env.PATH, HOME: tempFolder(), DOCKER_BUILDKIT: "0", ...env },
  });

async function compose(args, env) {
  const program = await condaProgram("docker-compose");
  return run(program, ["--env-file", "/dev/null", ...args], env);
}

async function buildImage(name, file, context, base) {
  const flags = ["--network=host", `--tag=${name}`, `--build-arg=BASE_IMAGE=${base}`];
  await run("docker", ["build", ...flags, `--file=${file}`, context], dockerEnv());
  return name;
}

const secrets = {
  REDIS_PASSWORD: "made-up-redis",
  S3_WORKER_SECRET: "made-up-worker",
  S3_ANALYST_SECRET: "made-up-analyst",
};

test.each(Object.keys(secrets))("the Compose file has no default for %s", async (name) => {
  await expect(compose(["config"], { ...secrets, [name]: "" })).rejects.toThrow(name);
});

test("the Compose file publishes only on loopback", async () => {
  const { services } = parse((await compose(["config"], secrets)).stdout);
  const ports = Object.values(services).flatMap((service) => service.ports ?? []);
  expect(ports.map((port) => port.host_ip)).toEqual(["127.0.0.1", "127.0.0.1"]);
});

describe("the Compose files, on an engine in its own network namespace", () => {
  const fleet = {
    SWEEPYARD_REDIS_URL: `redis://:${secrets.REDIS_PASSWORD}@127.0.0.1:6379`,
    SWEEPYARD_STORE: "s3://sweepyard",
    AWS_ENDPOINT_URL: "http://127.0.0.1:8333",
    AWS_ACCESS_KEY_ID: "worker",
    AWS_SECRET_ACCESS_KEY: secrets.S3_WORKER_SECRET,
  };
  const analyst = {
    ...fleet,
    AWS_ACCESS_KEY_ID: "analyst",
    AWS_SECRET_ACCESS_KEY: secrets.S3_ANALYST_SECRET,
  };
  const sweep = ["run", join(packageRoot, "cases/demo"), "--case", "fix-*", "--reps", "1"];
  let engine;
  let env;
  let under;

  beforeAll(async () => {
    const context = "tests/fixtures/stand-ins";
    const images = await Promise.all([
      buildImage(
        "sweepyard-stand-ins",
        `${context}/Dockerfile`,
        context,
        dockerEnv().SWEEPYARD_BASE_IMAGE,
      ),
      buildImage("sweepyard-worker", "Dockerfile.worker", ".", await runnerImage()),
    ]);
    engine = await privateEngine({ ownNetwork: true, images });
    env = { ...engine.env, ...secrets, DOCKER_SOCKET: new URL(engine.env.DOCKER_HOST).pathname };
    under = ["nsenter", `--net=/proc/${engine.pid}/ns/net`];

    const { redis, s3 } = parse(read("docker-compose.yml")).services;
    for (const { image } of [redis, s3]) await run("docker", ["tag", images[0], image], env);
    await compose(["up", "--detach", "--no-build"], { ...env, WORKERS: "2" });
  }, 900_000);

  afterAll(async () => {
    if (!engine) return;
    await run("sh", ["-c", "docker ps --all --quiet | xargs -r docker rm --force"], env);
    await engine.stop();
  });

  /** Runs four sessions, and gives their receipts as an analyst reads them. */
  async function runOn(file, id) {
    const logs = async () => (await compose(["--file", file, "logs"], { ...env, ...fleet })).stdout;
    onTestFailed(async () => console.error(await logs()));
    await expect.poll(logs, { interval: 1000 }).toContain("worker ready");
    await cliOutput([...sweep, "--id", id], { under, env: fleet });
    return cliOutput(["receipts", id], { under, env: analyst });
  }

  test("its workers run and score a sweep, which an analyst can read", async () => {
    const receipts = await runOn("docker-compose.yml", "first");
    expect(receipts.match(/"status":"completed"/g)).toHaveLength(4);
    const results = ["results", "first", "--format", "jsonl"];
    const rows = await cliOutput(results, { under, env: analyst });
    expect(rows.match(/"verdict":"(pass|fail)"/g)).toHaveLength(8);
  });

  test("Redis is persistent and wants its password, and an analyst cannot write", async () => {
    const doctor = async (overrides) =>
      (await runCli(["doctor"], { under, env: { ...engine.env, ...overrides } })).stdout;
    expect(await doctor(fleet)).toMatch(/^ok +redis .*persistent.*\nok +store/m);
    const refused = await doctor({ ...analyst, SWEEPYARD_REDIS_URL: "redis://127.0.0.1:6379" });
    expect(refused).toMatch(/^fault +redis .*NOAUTH.*\nfault +store .*doctor.txt/m);
  });

  test("a worker from the second machine's file takes over", async () => {
    await compose(["stop", "worker"], env);
    const file = "infra/worker.compose.yml";
    await compose(["--file", file, "up", "--detach", "--no-build"], { ...env, ...fleet });
    expect((await runOn(file, "second")).match(/"status":"completed"/g)).toHaveLength(4);
  });
});

test("the bucket policies let workers write, analysts read results, and nobody delete", async () => {
  const server = await privateS3();
  const { AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY } = server.env;
  const client = new S3Client({
    endpoint: AWS_ENDPOINT_URL,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: { accessKeyId: AWS_ACCESS_KEY_ID, secretAccessKey: AWS_SECRET_ACCESS_KEY },
  });
  // The anonymous caller plays each role in turn.
  async function statusesAs(role, requests) {
    const Policy = read(`infra/${role}-bucket-policy.json`)
      .replaceAll("BUCKET", "sweepyard")
      .replace(/\w+_ROLE_ARN/g, "*");
    await client.send(new PutBucketPolicyCommand({ Bucket: "sweepyard", Policy }));
    for (const [request, status] of Object.entries(requests)) {
      const [method, key] = request.split(" ");
      const response = await fetch(`${AWS_ENDPOINT_URL}/sweepyard${key}`, { method });
      expect(response.status, `${role}: ${request}`).toBe(status);
    }
  }

  await statusesAs("worker", {
    "PUT /sweeps/a": 200,
    "PUT /schedules/a": 200,
    "GET /schedules/a": 200,
    "GET /?list-type=2": 200,
    "DELETE /sweeps/a": 403,
  });
  await statusesAs("analyst", {
    "GET /sweeps/a": 200,
    "GET /?list-type=2": 200,
    "GET /schedules/a": 403,
    "PUT /sweeps/b": 403,
    "DELETE /sweeps/a": 403,
  });
  client.destroy();
  await server.stop();
});
