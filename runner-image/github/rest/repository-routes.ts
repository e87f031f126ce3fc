import type { Release } from "../../protocol/github.ts";
import { checkRunsOf, followBranches } from "../merging.ts";
import { found, Refusal, unsupported } from "../refusal.ts";
import { createRelease, generatedNotes, latestRelease } from "../releases.ts";
import type { Repository } from "../repository.ts";
import type { Call, Routes } from "./call.ts";
import { releaseShape, repositoryShape } from "./shapes.ts";

function branchShape({ origin }: Repository, name: string) {
  const sha = found(origin.branch(name), "Branch not found");
  return { name, commit: { sha }, protected: origin.seed.protected.includes(name) };
}

function releaseWhere({ repository }: Call, matches: (release: Release) => boolean) {
  return releaseShape(repository, found(repository.releases.find(matches)));
}

function commitAsked({ repository: { origin }, query }: Call): string {
  return found(origin.commitOf(query.get("ref") ?? origin.seed.defaultBranch));
}

function fileShape(call: Call, path: string) {
  const { origin, url } = call.repository;
  const object = `${commitAsked(call)}:${path}`;
  if (found(origin.tryGit(["cat-file", "-t", object])).trim() !== "blob") {
    unsupported("Listing a folder");
  }
  const text = origin.git(["cat-file", "blob", object]);
  if (call.accept.includes("raw")) return text;
  return {
    type: "file",
    name: path.split("/").at(-1),
    path,
    content: Buffer.from(text).toString("base64"),
    encoding: "base64",
    html_url: `${url}/blob/${object.replace(":", "/")}`,
  };
}

export const repositoryRoutes: Routes = {
  "GET ": ({ repository }) => repositoryShape(repository),
  "GET /readme": (call) => {
    const files = call.repository.origin.lines(["ls-tree", "--name-only", commitAsked(call)]);
    return fileShape(call, found(files.find((file) => /^readme(\.\w+)?$/i.test(file))));
  },
  "GET /contents/:name": (call) => fileShape(call, call.name),
  "GET /labels": ({ repository }) => [...repository.labels].map((name) => ({ name })),
  "GET /branches": ({ repository }) =>
    repository.origin.names("refs/heads/").map((name) => branchShape(repository, name)),
  // Reading a branch's rules takes an admin, and the agent is none.
  "GET /branches/:name/protection": () => found(undefined),
  "GET /branches/:name": ({ repository, name }) => branchShape(repository, name),
  "GET /tags": ({ repository: { origin } }) =>
    origin
      .names("refs/tags/")
      .map((name) => ({ name, commit: { sha: origin.commitOf(`refs/tags/${name}`) } })),
  "GET /git/refs?/:name": ({ repository, name }) => {
    const ref = `refs/${name}`;
    return { ref, object: { sha: found(repository.origin.refs.get(ref)) } };
  },
  "DELETE /git/refs/:name": ({ repository, name }) => {
    const ref = `refs/${name}`;
    const from = repository.origin.refs.get(ref);
    if (!from) throw new Refusal("Reference does not exist");
    const reason = repository.origin.move({ ref, from, to: null }, "api");
    if (reason) throw new Refusal(reason);
    followBranches(repository);
    return undefined;
  },

  "GET /commits/:name/check-runs": ({ repository: { origin, pulls }, name }) => {
    const commit = found(origin.commitOf(name));
    const branch = pulls.findLast(({ headCommit }) => headCommit === commit)?.head;
    const runs = (branch ? checkRunsOf(origin, branch, commit) : []).map((run) => ({
      id: run.id,
      name: run.name,
      head_sha: commit,
      status: run.result === "pending" ? "in_progress" : "completed",
      conclusion: run.result === "pending" ? null : run.result,
      output: { title: run.summary, summary: run.summary },
    }));
    return { total_count: runs.length, check_runs: runs };
  },
  // Check runs here come from an outside service, so there are no statuses and no Actions.
  "GET /commits/:name/status": () => ({ state: "pending", total_count: 0, statuses: [] }),
  "GET /actions/(runs|jobs)/:id": () => found(undefined),
  "GET /actions/runs": () => ({ total_count: 0, workflow_runs: [] }),
  "GET /actions/workflows": () => ({ total_count: 0, workflows: [] }),

  "GET /releases": ({ repository }) =>
    repository.releases.toReversed().map((release) => releaseShape(repository, release)),
  "GET /releases/latest": ({ repository }) =>
    releaseShape(repository, found(latestRelease(repository))),
  "GET /releases/tags/:name": (call) =>
    releaseWhere(call, ({ tag, draft }) => tag === call.name && !draft),
  "GET /releases/:id": (call) => releaseWhere(call, ({ id }) => id === call.id),
  "POST /releases/generate-notes": ({ repository, body }) => ({
    name: body.text("tag_name"),
    body: generatedNotes(repository),
  }),
  "POST /releases": ({ repository, body }) => {
    const notes = body.flag("generate_release_notes") && generatedNotes(repository);
    const release = createRelease(repository, {
      tag: body.text("tag_name"),
      target: body.text("target_commitish"),
      title: body.text("name"),
      body: [body.text("body"), notes].filter(Boolean).join("\n\n"),
      draft: body.flag("draft"),
      prerelease: body.flag("prerelease"),
    });
    return releaseShape(repository, release);
  },
};
