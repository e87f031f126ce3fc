import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { exec } from "../../tests/support/stack.ts";
import { openDockerLauncher } from "./docker-launcher.ts";
import { Engine } from "./engine.ts";
import { contextSocket } from "./engine-address.ts";
import { pruneVolumes } from "./runner-volume.ts";

/** A stand-in, for states that the tests' engine cannot be put in. */
async function engineAnswering(decide) {
  const socket = `${tempFolder()}/engine`;
  const server = createServer(({ method, url }, response) => {
    const [status, body] = decide(method, url.replace(/\?.*/, ""));
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(socket), "listening");
  vi.stubEnv("DOCKER_HOST", `unix://${socket}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
}

test("the docker command's context is followed, unless DOCKER_HOST is set", async () => {
  const env = { PATH: process.env.PATH, DOCKER_CONFIG: tempFolder() };
  expect(contextSocket(env)).toBeUndefined();
  const socket = `${env.DOCKER_CONFIG}/rootless.sock`;
  await exec("docker", ["context", "create", "own", "--docker", `host=unix://${socket}`], { env });
  await exec("docker", ["context", "use", "own"], { env });
  expect(contextSocket(env)).toBe(socket);
  expect(contextSocket({ ...env, DOCKER_HOST: "unix:///other" })).toBeUndefined();
  expect(() => contextSocket({ ...env, DOCKER_CONTEXT: "absent" })).toThrow("DOCKER_HOST");
});

test("an engine that would drop a session's limits is refused", async () => {
  const info = { MemoryLimit: false, PidsLimit: true, CpuCfsQuota: false };
  await engineAnswering((_, path) => [200, path === "/info" ? info : { Config: {} }]);
  await expect(openDockerLauncher("runner")).rejects.toThrow("cannot limit memory or cpu.");
});

test("old runners' volumes are pruned, but for those in use or made today", async () => {
  const pair = (name, CreatedAt) =>
    [name, `${name}-data`].map((Name) => ({
      Name,
      CreatedAt,
      Labels: { "sweepyard.runner-volume": `${name}-data` },
    }));
  const old = "2020-01-01T00:00:00Z";
  const Volumes = [...pair("old", old), ...pair("busy", old), ...pair("new", new Date())];
  const removed = [];
  await engineAnswering((method, path) => {
    if (method === "GET") return [200, { Volumes }];
    if (path.endsWith("busy-data")) return [409, { message: "volume is in use" }];
    if (removed.includes(path)) return [404, { message: "no such volume" }];
    removed.push(path);
    return [204];
  });
  await pruneVolumes(new Engine());
  expect(removed).toEqual(["/volumes/old-data", "/volumes/old"]);
});
