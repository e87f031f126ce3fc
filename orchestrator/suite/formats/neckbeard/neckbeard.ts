import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { githubSeedSchema } from "../../../../runner-image/protocol/github.ts";
import type { Freezer } from "../../freezer.ts";
import { shown, whereIs } from "../../where.ts";
import type { YamlPlace } from "../../yaml.ts";
import type { Findings } from "../findings.ts";
import { caseFoldersOf, folderOf, mentions } from "../folders.ts";
import type { CaseParts, Import, Importer, ListedCase, ListedSuite } from "../importer.ts";
import { repositoryOf } from "../repository.ts";
import { openSkillSuite, skillFlags } from "../skill-arms.ts";
import { stepChecks, trajectoryChecks } from "./checks.ts";
import { headingSchema, stepSchema, trajectorySchema } from "./task-file.ts";

async function readTask(
  place: YamlPlace,
  freezer: Freezer,
  findings: Findings,
): Promise<CaseParts> {
  const isTrajectory = place.at("kind").value !== undefined;
  const task = isTrajectory ? place.parse(trajectorySchema) : place.parse(stepSchema);
  const { prompt, context, harness_constraints: constraints } = task;
  const namesRepo = /\brepo\//.test(`${prompt} ${context}`);
  const request = [
    prompt.trim(),
    context && `Context: ${context.trim()}`,
    constraints && `Constraints: ${constraints.trim()}`,
    namesRepo && "`repo/` is your working directory.",
  ];

  const repo = join(place.folder, "repo");
  const missing = `${shown(repo)} does not exist`;
  if (namesRepo && !existsSync(repo))
    throw place.error(`The task speaks of repo/, and ${missing}.`);
  if (!existsSync(repo)) findings.warn(place, `${missing}, so the repository starts empty.`);
  const folder = existsSync(repo) ? freezer.visibleFolder(place, "repo") : undefined;

  // The offline GitHub must have the issue that the request is about, or none could be closed.
  const number = Number(/\bissue #([1-9]\d{0,8})\b/i.exec(prompt)?.[1]) || undefined;
  const issues = number ? [{ number, title: `Issue ${number}`, body: prompt }] : [];
  const checks = "gates" in task ? trajectoryChecks(task, number) : stepChecks(task);
  return {
    family: task.class ?? "trajectory",
    checks: checks.map((check) => ({ ...check, place })),
    stage: {
      turns: [request.filter(Boolean).join("\n\n")],
      fixture: await repositoryOf(folder, place, freezer),
      github: githubSeedSchema.parse({ issues }),
    },
  };
}

function open(source: Import): ListedSuite {
  const { path, files, findings } = source;
  const [home = folderOf(path)] = /^.*(?=\/eval\/)/.exec(files[0]) ?? [];
  const { freezer, compare } = openSkillSuite(source, home);
  const cases = caseFoldersOf(files).flatMap((folder): ListedCase[] => {
    const file = join(folder, "task.yaml");
    freezer.secrets.add(folder);
    const place = findings.attempt(() => freezer.yaml(whereIs(shown(file)), file));
    const heading = place && findings.attempt(() => place.parse(headingSchema));
    if (!place || !heading) return [];
    const { id, visibility: split } = heading;
    const tags = [heading.class ?? "trajectory"];
    return [{ id, tags, split, where: place, read: () => readTask(place, freezer, findings) }];
  });
  if (cases.length === 0) findings.settle();
  return { name: basename(home), folder: folderOf(path), freezer, cases, finish: compare };
}

export const neckbeard: Importer = {
  origin: "neckbeard",
  names: ["task.yaml"],
  files: "neckbeard's task.yaml",
  flags: skillFlags,
  host: "claude-code",
  // Other benchmarks have a task.yaml too.
  claims: (file) =>
    file.includes("/eval/fixtures/") ||
    mentions(file, /\b(ground_truth|terminal_state|visibility)"?\s*:/),
  open,
};
