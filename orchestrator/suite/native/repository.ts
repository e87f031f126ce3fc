import { lstatSync } from "node:fs";
import { join } from "node:path";
import { requireKnown } from "../checks.ts";
import type { Fixture } from "../fixture/fixture.ts";
import type { CommitRecipe, FixtureRecipe, Layer } from "../fixture/recipe.ts";
import { gitFolderOf } from "../fixture/source.ts";
import type { Freezer } from "../freezer.ts";
import { shown } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";
import {
  type CaseFile,
  type CommitField,
  type CommitsField,
  historyFileSchema,
  type LayerFields,
} from "./case-file.ts";
import { listOf } from "./fields.ts";

function layerOf({ files, write, remove }: LayerFields, where: YamlPlace, freezer: Freezer): Layer {
  const folder = files && freezer.visibleFolder(where.at("files"), files);
  return { where, folder, write, remove };
}

function commitsOf(
  written: CommitsField | undefined,
  place: YamlPlace,
  freezer: Freezer,
): CommitRecipe[] {
  const commitOf = (commit: CommitField, where: YamlPlace): CommitRecipe => ({
    ...layerOf(commit, where, freezer),
    message: commit.message,
    tag: commit.tag,
  });
  return listOf(written).flatMap((item, index) => {
    if (typeof item !== "string") return commitOf(item, place.item(index));
    const shared = freezer.yaml(place.item(index), item);
    return shared.parse(historyFileSchema).map((commit, at) => commitOf(commit, shared.at(at)));
  });
}

function startOf(
  { repo, history }: CaseFile,
  where: YamlPlace,
  freezer: Freezer,
): Pick<FixtureRecipe, "source" | "history"> {
  const written = typeof repo === "object" ? repo : { path: repo ?? "repo" };
  const { revision, message = "Initial commit" } = written;
  if (!repo && !lstatSync(join(where.folder, "repo"), { throwIfNoEntry: false })) {
    return { history: listOf(history).length > 0 ? [] : [{ where, message }] };
  }
  const path = freezer.confinement.path(where, written.path, "any");
  if (revision || lstatSync(path).isFile()) {
    const secrets = freezer.secretsIn(path);
    return { source: { where, path, revision: revision ?? "HEAD", secrets }, history: [] };
  }
  if (gitFolderOf(path)) {
    throw where.error(
      `${shown(path)} is a git repository, so say which commit to start from: ` +
        `repo: {path: ${written.path}, revision: HEAD}. Uncommitted edits there are left out.`,
    );
  }
  return { history: [{ where, message, folder: freezer.visibleFolder(where, written.path) }] };
}

export async function fixtureOf(
  file: CaseFile,
  place: YamlPlace,
  freezer: Freezer,
): Promise<Fixture> {
  const { github, uncommitted } = file;
  const start = startOf(file, place.at("repo"), freezer);
  const edits = typeof uncommitted === "string" ? { files: uncommitted } : uncommitted;
  const { fixture, pushed } = await freezer.fixture({
    where: place.at(file.branch ? "branch" : "repo"),
    repository: github.repository,
    defaultBranch: github.defaultBranch,
    source: start.source,
    history: [...start.history, ...commitsOf(file.history, place.at("history"), freezer)],
    branches: place
      .at("branches")
      .entries(file.branches)
      .map(([name, branch, where]) => {
        const commits = commitsOf(branch.commits, where.at("commits"), freezer);
        return { ...branch, where, name, commits };
      }),
    branch: file.branch,
    uncommitted: edits && layerOf(edits, place.at("uncommitted"), freezer),
  });
  for (const [index, { head, base = github.defaultBranch }] of github.pullRequests.entries()) {
    requireKnown(place.at("github", "pullRequests", index), "pushed branch", [head, base], pushed);
  }
  // A branch that only the workspace has may yet be pushed by the session.
  const known = [...pushed, ...Object.keys(file.branches), ...listOf(file.branch)];
  requireKnown(place.at("github", "protected"), "branch", github.protected, known);
  for (const [index, { branch }] of github.checks.entries()) {
    requireKnown(place.at("github", "checks", index), "branch", listOf(branch), known);
  }
  return fixture;
}
