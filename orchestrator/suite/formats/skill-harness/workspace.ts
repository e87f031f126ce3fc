import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Stage } from "../../../../runner-image/protocol/request.ts";
import type { Freezer } from "../../freezer.ts";
import { shown } from "../../where.ts";
import type { YamlPlace } from "../../yaml.ts";
import { repositoryOf } from "../repository.ts";
import type { Scenario } from "./specification.ts";

const markers = ["_staged", "_uncommitted"];

type Workspace = Partial<Pick<Stage, "fixture" | "setup" | "extras">>;

export async function workspaceOf(
  { env, mode, fixture }: Scenario,
  place: YamlPlace,
  freezer: Freezer,
): Promise<Workspace> {
  if (mode === "seeded" && !fixture) throw place.error("A seeded scenario needs a fixture.");
  const kind = env.workspace ?? (fixture ? `fixture:${fixture}` : "none");
  if (kind === "none") {
    if (!env.remote && mode !== "seeded") return {};
    throw place.at("env").error("It needs a repository. Set workspace: empty-git, or a fixture.");
  }

  const where = env.workspace ? place.at("env", "workspace") : place.at("fixture");
  const folder =
    kind === "empty-git" ? undefined : freezer.visibleFolder(where, kind.slice(8).trim());
  const stray = (folder ? readdirSync(folder, { withFileTypes: true }) : []).find(
    (entry) => entry.isDirectory() && /^_[a-z]/i.test(entry.name) && !markers.includes(entry.name),
  );
  if (folder && stray) {
    throw where.error(`${shown(join(folder, stray.name))} is neither ${markers.join(" nor ")}.`);
  }

  const layers = markers.filter((name) => folder && existsSync(join(folder, name)));
  const extras: Stage["extras"] = [];
  for (const name of layers) {
    const tree = await freezer.tree(where, join(folder ?? "", name));
    extras.push({ path: `/tmp/${name}`, tree, setupOnly: true });
  }
  const steps = [
    "set -e",
    "mkdir -p .git/info",
    "printf '%s\\n' node_modules/ coverage/ .vitest/ >>.git/info/exclude",
    !env.remote && "git remote remove origin",
    layers.includes("_staged") && "cp -R /tmp/_staged/. . && git add --all",
    layers.includes("_uncommitted") && "cp -R /tmp/_uncommitted/. .",
  ];
  const setup = steps.filter(Boolean).join("\n");
  return { fixture: await repositoryOf(folder, where, freezer, layers), extras, setup };
}
