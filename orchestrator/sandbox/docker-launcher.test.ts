import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Docker from "dockerode";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { tree, trySession } from "../../tests/support/sandbox.ts";
import { dockerEnv, runnerImage } from "../../tests/support/services.ts";
import { openSandbox } from "./open-sandbox.ts";

let sandbox;
beforeAll(async () => {
  sandbox = await openSandbox({ kind: "docker", image: await runnerImage() });
});

async function loopbackServer(text) {
  const server = createServer((request, response) => {
    // A long answer and a prompt close show whether the tunnel delivers all that it holds.
    response
      .setHeader("connection", "close")
      .end(`${" ".repeat(3_000_000)}${text} ${request.url}\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("a missing image says how to get it", async () => {
  await expect(openSandbox({ kind: "docker", image: "sweepyard-absent:1" })).rejects.toThrow(
    /lacks the image.*image build/,
  );
});

test("a fork bomb meets the process limit, and is cleared away", async () => {
  const { outcome } = await trySession(sandbox, {
    limits: { processes: 64, cpus: 0.5 },
    steps: [
      {
        run: "perl -e 'for (1..200) { $p = fork; defined $p or die; $p or sleep 600 }' >/dev/null 2>&1; echo $? > code",
      },
      { say: "Done." },
    ],
  });
  expect(outcome).toMatchObject({ end: "finished", changes: [{ path: "code" }] });
});

test("the agent reaches a listed address only when the worker allows it too", async () => {
  const [allowed, onlyListed, unlisted] = await Promise.all(["a", "b", "c"].map(loopbackServer));
  vi.stubEnv("SWEEPYARD_ALLOW_PRIVATE", `${allowed},${unlisted}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const client = `import http.client as h, os, sys
proxy = os.environ["http_proxy"][7:]
for target in sys.argv[1:]:
    plain = h.HTTPConnection(proxy)
    plain.request("GET", f"http://{target}/plain")
    print(plain.getresponse().read().decode().strip())
    tunnel = h.HTTPConnection(proxy)
    tunnel.set_tunnel(target)
    try:
        tunnel.request("GET", "/tunnel")
        print(tunnel.getresponse().read().decode().strip())
    except OSError as error:
        print(error)`;
  const { outputs } = await trySession(sandbox, {
    stage: { network: [allowed, onlyListed] },
    steps: [
      { write: "client.py", content: client },
      { run: `python3 client.py ${allowed} ${onlyListed} ${unlisted}` },
    ],
  });
  expect(outputs[1].trim().split("\n")).toEqual([
    "a /plain",
    "a /tunnel",
    expect.stringContaining("not a public address"),
    expect.stringContaining("403"),
    expect.stringContaining("not in the case's network list"),
    expect.stringContaining("403"),
  ]);
});

test("a case's own image keeps its files and settings, and its verifier sees the whole container", async () => {
  const dockerfile = [
    `FROM ${dockerEnv().SWEEPYARD_BASE_IMAGE}`,
    "WORKDIR /srv/task",
    "RUN echo given > data",
    "ENV FROM_IMAGE=yes NODE_OPTIONS=--max-old-space-size=512",
    "USER nobody",
    'ENTRYPOINT ["false"]',
  ];
  const stage = {
    image: { build: tree({ Dockerfile: dockerfile.join("\n") }) },
    fixture: { tree: tree({}), revision: null },
    workdir: "image",
    verifier: {
      tests: tree({ "test.sh": "cat /etc/left > /logs/verifier/reward.txt" }),
      env: {},
      timeoutMs: 60_000,
    },
  };
  const run = `id -un; echo $FROM_IMAGE >> data; test -e /tests || echo hidden; { echo 1 > /etc/left; } 2>/dev/null
    kill -KILL $PPID 2>/dev/null; readlink /proc/$PPID/fd/1 || echo closed; setsid sleep 600 >/dev/null 2>&1 &`;
  const [user, root] = await Promise.all(
    [false, true].map((root) =>
      trySession(sandbox, { stage: { ...stage, root }, steps: [{ run }] }),
    ),
  );
  expect([user.outputs, root.outputs]).toEqual([
    ["agent\nhidden\nclosed\n"],
    ["root\nhidden\nclosed\n"],
  ]);
  expect([user.text("before/data"), user.text("workspace/data")]).toEqual([
    "given\n",
    "given\nyes\n",
  ]);
  expect(user.outcome.verifier).toMatchObject({ exitCode: 1, rewardText: "" });
  expect(root.outcome).toMatchObject({
    end: "finished",
    verifier: { exitCode: 0, rewardText: "1\n" },
  });
  expect(root.image).not.toBe(sandbox.identity.image.id);
});

test("a case's image that does not build fails the set-up, with the builder's words", async () => {
  const Dockerfile = `FROM ${dockerEnv().SWEEPYARD_BASE_IMAGE}\nCOPY absent /`;
  const { outcome } = await trySession(sandbox, {
    stage: { image: { build: tree({ Dockerfile }) } },
  });
  expect(outcome).toMatchObject({
    end: "setup-failed",
    detail: expect.stringContaining("COPY failed"),
  });
});

test("a case's build has no network, by a step or by the engine", async () => {
  vi.stubEnv("SWEEPYARD_BUILD_NETWORK", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const address = await loopbackServer("secret");
  const detailOf = async (step) => {
    const Dockerfile = `FROM ${dockerEnv().SWEEPYARD_BASE_IMAGE}\n${step}`;
    const stage = { image: { build: tree({ Dockerfile }) } };
    return (await trySession(sandbox, { stage })).outcome.detail;
  };
  const routes = "RUN echo routes=$(tail -n +2 /proc/net/route | wc -l); false";
  expect(await detailOf(routes)).toMatch(/had no network.*routes=0/s);
  expect(await detailOf(`ADD http://${address}/a /a`)).toContain("could reach the network");
});

test("reaping takes only the orphans, and a lost container keeps its events", async () => {
  const sweep = randomUUID();
  const session = trySession(sandbox, {
    labels: { "sweepyard.sweep": sweep },
    // A step can start before its own event has left the container, but not before the last one's.
    steps: [{ run: "true" }, { run: "sleep 600" }],
  });
  const docker = new Docker();
  const filters = { label: [`sweepyard.sweep=${sweep}`] };
  await expect
    .poll(async () => {
      const [found] = await docker.listContainers({ filters });
      return JSON.stringify(found && (await docker.getContainer(found.Id).top()));
    })
    .toContain("sleep 600");

  expect(await sandbox.reap(() => false)).toBe(0);
  expect(await sandbox.reap((labels) => labels["sweepyard.sweep"] === sweep)).toBe(1);
  const { outcome, events } = await session;
  expect(outcome).toMatchObject({ end: "sandbox-failed", collected: false });
  expect(events.slice(0, 2)).toMatchObject([{ type: "request" }, { input: { command: "true" } }]);
  expect(await docker.listContainers({ all: true, filters })).toEqual([]);
});
