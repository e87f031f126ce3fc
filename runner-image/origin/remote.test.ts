import { readdirSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { offlineRemote } from "../../tests/support/offline-remote.ts";
import { githubSeedSchema } from "../protocol/github.ts";

const commit = "git commit -q --allow-empty -m Work";

function post(socketDir, path, body): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const socketPath = join(socketDir, "github.sock");
    request({ socketPath, path, method: "POST" }, (response) => resolve(json(response)))
      .on("error", reject)
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
}

test("a session that leaves the remote alone makes no origin and runs no program", async () => {
  const { sh, remote, gitState, programs, privateDir } = await offlineRemote();
  await sh("echo more >> a.txt && git status");
  expect(await remote.finish()).toBeUndefined();
  expect(await gitState()).toMatchObject({ branch: "main", refs: [], commits: [] });
  expect(readdirSync(privateDir)).toEqual([]);
  expect(programs).toEqual([]);
});

test("records pushes, forced pushes, deletions and refusals", async () => {
  const { sh, events } = await offlineRemote({ protected: ["main"] });
  await sh(`head -c 3000000 /dev/urandom > big && git add big && ${commit}`);
  await expect(sh("git push --atomic origin main main:other")).rejects.toThrow("protected branch");
  await sh("git push origin main:other && git push -f origin main:topic && git push origin :other");
  expect(events).toMatchObject([
    { ref: "refs/heads/main", outcome: "refused" },
    { ref: "refs/heads/other", outcome: "refused", reason: "atomic push failure" },
    { ref: "refs/heads/other", outcome: "accepted", from: null, forced: false },
    { ref: "refs/heads/topic", outcome: "accepted", forced: true },
    { ref: "refs/heads/other", outcome: "accepted", to: null },
  ]);
  await sh("git clone -q -b topic git@github.com:acme/app.git copy && cmp big copy/big");
});

test("the origin starts from the fixture, whatever the agent did to its own refs", async () => {
  const { sh } = await offlineRemote();
  const start = await sh("git rev-parse main");
  await sh(`${commit} && git update-ref refs/remotes/origin/main HEAD`);
  expect(await sh("git ls-remote origin main")).toContain(start);
  await expect(sh("git ls-remote git@github.com:acme/other.git")).rejects.toThrow("not found");
});

test("a seeded pull request is in the final state, with what blocks it", async () => {
  const { remote } = await offlineRemote({
    approvals: 1,
    issues: [{ title: "First" }],
    pullRequests: [{ title: "Second", number: 1, head: "topic" }],
  });
  expect(await remote.finish()).toMatchObject({
    issues: [{ number: 2, seeded: true }],
    pullRequests: [{ number: 1, blockers: ["Approving reviews required: 1"] }],
  });
});

test("what the set-up does is not the session's", async () => {
  const { sh, remote, socketDir, events } = await offlineRemote();
  await remote.seedWith(async () => {
    await sh("git push origin topic:early");
    await post(socketDir, "/repos/acme/app/pulls", { title: "A", head: "early", base: "main" });
  });
  await sh("git push origin topic:late");
  expect(events).toMatchObject([{ ref: "refs/heads/late" }]);
  expect((await remote.finish()).pullRequests).toMatchObject([{ head: "early", seeded: true }]);
});

test("a conflicting push blocks a pull request, and deleting its branch closes it", async () => {
  const pullRequests = [{ title: "Extend", head: "topic" }];
  const first = await offlineRemote({ pullRequests });
  await first.sh("echo other >> a.txt && git commit -qam Other && git push origin main");
  const conflicting = await first.remote.finish();
  expect(conflicting.pullRequests[0].blockers).toEqual(["Pull Request has merge conflicts"]);

  const second = await offlineRemote({ pullRequests });
  await second.sh("git push origin :topic");
  expect((await second.remote.finish()).pullRequests[0].state).toBe("closed");
});

test("tells a wrong request from a gap in the instrument", async () => {
  const { socketDir, events } = await offlineRemote();
  for (const query of [
    "{ viewer { nope } }",
    "{ viewer {",
    "{ viewer { bio } }",
    'mutation { addStar(input: {starrableId: "R_1"}) { clientMutationId } }',
    'mutation { closeIssue(input: {issueId: "I_9"}) { clientMutationId } }',
  ]) {
    expect(await post(socketDir, "/graphql", { query })).toHaveProperty("errors.0.message");
  }
  await post(socketDir, "/repos/acme/app/issues", "{");
  await post(socketDir, "/repos/acme/app/issues", { title: 1 });
  await post(socketDir, "/repos/acme/app/forks", {});
  expect(events.map(({ outcome, writes }) => `${outcome} ${writes ? "write" : "read"}`)).toEqual([
    "refused read",
    "refused read",
    "unsupported read",
    "unsupported write",
    "refused write",
    "refused write",
    "refused write",
    "unsupported write",
  ]);
});

test("a seed parses to itself, and a repeated number is refused", () => {
  const seed = githubSeedSchema.parse({ issues: [{ title: "A", comments: ["B"] }] });
  expect(githubSeedSchema.parse(seed)).toEqual(seed);
  const twice = { number: 1, title: "A" };
  expect(() => githubSeedSchema.parse({ issues: [twice, twice] })).toThrow("used twice");
});
