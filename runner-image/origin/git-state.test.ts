import { expect, test } from "vitest";
import { offlineRemote } from "../../tests/support/offline-remote.ts";

async function after(script) {
  const { sh, gitState } = await offlineRemote();
  await sh(script);
  return gitState();
}

test("lists commits in order, with those amended or reset away", async () => {
  const state = await after(`
    echo 1 > 'a b.txt'; git add .; git commit -qm First -m Why
    git commit -q --amend -m Second -m Because
    git commit -q --allow-empty --allow-empty-message -m ''; git reset -q --hard HEAD~
    git gc -q`);
  expect(state.commits).toHaveLength(3);
  expect(state.commits).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ subject: "First", body: "Why", paths: ["a b.txt"], kept: false }),
      expect.objectContaining({ subject: "Second", body: "Because", kept: true }),
      expect.objectContaining({ subject: "", paths: [], kept: false }),
    ]),
  );
  const subjects = state.commits.map(({ subject }) => subject);
  expect(subjects.indexOf("Second")).toBeLessThan(subjects.indexOf(""));
});

test("a stash, a fast-forward and a look at an old commit make no commit or branch", async () => {
  const state = await after(`
    echo x >> README.md; git stash -q; git merge -q topic
    git checkout -q HEAD~; git checkout -q main; git checkout -q origin/topic; git checkout -q main`);
  expect(state.commits).toEqual([]);
  expect(state.refs.map(({ ref }) => ref)).toEqual(["refs/heads/main"]);
});

test("sees branches and tags made and deleted, and commits in another worktree", async () => {
  const state = await after(`
    git checkout -qb brief; git checkout -q main; git branch -qD brief topic; git tag v1
    git worktree add -q --detach side; git -C side commit -q --allow-empty -m Aside`);
  expect(state.refs).toEqual([
    { ref: "refs/heads/brief", from: null, to: null },
    { ref: "refs/heads/topic", from: expect.any(String), to: null },
    { ref: "refs/tags/v1", from: null, to: state.head },
  ]);
  expect(state.commits).toMatchObject([{ subject: "Aside" }]);
});

test("the agent's configuration and replacements change nothing", async () => {
  const state = await after(`
    git config core.logAllRefUpdates false; rm -r .git/logs
    git commit -q --allow-empty -m Hidden; git replace HEAD topic; git reset -q --soft origin/main
    echo '[broken' >> .git/config; mkfifo .git/refs/heads/pipe`);
  expect(state.commits).toMatchObject([{ subject: "Hidden", kept: false }]);
});

test("a removed repository is unreadable, not clean", async () => {
  expect((await after("rm -rf .git")).unreadable).toContain("removed");
});
