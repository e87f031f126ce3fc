import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Stage } from "../../../../runner-image/protocol/request.ts";
import { defaultLimits } from "../../agent.ts";
import { Confinement } from "../../confinement.ts";
import { Freezer } from "../../freezer.ts";
import type { Script } from "../../suite.ts";
import { shown, type Where, whereIs } from "../../where.ts";
import { parseYaml } from "../../yaml.ts";
import { Findings } from "../findings.ts";
import { caseFoldersOf, folderOf } from "../folders.ts";
import type { CaseParts, Import, Importer, ListedCase, ListedSuite } from "../importer.ts";
import { armOf } from "../skill-arms.ts";
import { listedVariable } from "../variables.ts";
import { solutionScript } from "./solution.ts";
import { readTaskFile, type TaskFile } from "./task-file.ts";

/** Harbor sets no limit of its own on either. */
const defaultSeconds = 3600;
const mostTurns = 1000;

const canaryLines = /^(?:[ \t]*(?:#|<!--)[^\n]*canary[^\n]*(?:\n|$))+/i;
const downloads = /\b(apt(-get)?|apk|dnf|yum|pip3?|uvx?|npm|npx|curl|wget)\b/;

/** `${NAME}` and `${NAME:-default}` read the operator's variable only if `--allow-env` lists it. */
function variablesOf(
  task: TaskFile,
  table: "environment" | "verifier" | "solution",
  source: Import,
) {
  const entries = Object.entries(task[table].env).map(([key, written]) => {
    const where = task.at(table, "env", key);
    const value = written.replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (_, name: string, fallback?: string) => {
        const found = listedVariable(name, source.options, where) ?? fallback;
        if (found !== undefined) return found;
        throw where.error(
          `It needs your ${name}. To hand that over, set it and pass --allow-env ${name}`,
        );
      },
    );
    return [key, value] as const;
  });
  return Object.fromEntries(entries);
}

/** One list serves the agent and the verifier, so they must ask for the same. */
function networkOf(task: TaskFile, { options, findings }: Import): string[] {
  const { environment, agent, verifier } = task;
  const base =
    environment.network_mode ?? (environment.allow_internet === false ? "no-network" : "public");
  const [first, second] = [agent, verifier].map(({ network_mode = base, allowed_hosts }) => ({
    mode: network_mode,
    hosts: network_mode === "allowlist" ? (allowed_hosts ?? environment.allowed_hosts ?? []) : [],
  }));
  if (JSON.stringify(first) !== JSON.stringify(second)) {
    const where = task.at(
      agent.network_mode || agent.allowed_hosts ? "agent" : "verifier",
      "network_mode",
    );
    throw where.error("Different networks for the agent and the verifier are not supported.");
  }
  if (first?.mode === "public" && !options.allowHost?.length) {
    const advice = "They get none, but for the hosts that you list with --allow-host.";
    findings.warn(whereIs("Harbor"), `Some tasks expect the open internet. ${advice}`);
  }
  return first?.hosts ?? [];
}

async function imageOf(task: TaskFile, where: Where, freezer: Freezer): Promise<Stage["image"]> {
  const compose = ["yaml", "yml"]
    .map((ending) => join(where.folder, `environment/docker-compose.${ending}`))
    .find(existsSync);
  if (compose) throw whereIs(shown(compose)).error("Compose environments are not supported.");
  const name = task.environment.docker_image;
  if (name) return { name };
  freezer.confinement.path(where, "environment/Dockerfile", "file");
  return { build: await freezer.buildContext(where, "environment") };
}

function scriptsOf(task: TaskFile, where: Where, freezer: Freezer, source: Import): Script[] {
  const idle = { name: "idle", steps: [{ say: "Rehearsal." }], fails: ["reward"] };
  if (!existsSync(join(where.folder, "solution/solve.sh"))) return [idle];
  const folder = freezer.confinement.path(where, "solution", "folder");
  const solution = solutionScript(folder, variablesOf(task, "solution", source), where);
  if (!solution) source.findings.warn(where, "solution/ is too large to rehearse with.");
  return solution ? [solution, idle] : [idle];
}

async function readTask(file: string, freezer: Freezer, source: Import): Promise<CaseParts> {
  const { findings } = source;
  const where = whereIs(shown(dirname(file)), dirname(file));
  const task = readTaskFile(freezer.confinement.path(where, file, "file"), findings);
  const { environment, agent, verifier } = task;
  const [instruction = "", test = ""] = ["instruction.md", "tests/test.sh"].map((name) =>
    findings.attempt(() => freezer.text(where, name)),
  );

  const stage = {
    turns: [instruction.replace(canaryLines, "").trim()],
    image: await imageOf(task, where, freezer),
    workdir: environment.workdir ?? "image",
    root: true,
    env: variablesOf(task, "environment", source),
    network: networkOf(task, source),
    verifier: {
      tests: await freezer.tree(where, "tests"),
      env: variablesOf(task, "verifier", source),
      timeoutMs: verifier.timeout_sec * 1000,
    },
    limits: {
      timeoutMs: (agent.timeout_sec ?? defaultSeconds) * 1000,
      maxTurns: mostTurns,
      cpus: environment.cpus ?? defaultLimits.cpus,
      memoryMb: environment.memory_mb ?? environment.memory ?? defaultLimits.memoryMb,
      diskMb: environment.storage_mb ?? environment.storage ?? 10_240,
    },
  };
  if (!stage.turns[0]) findings.refuse(where, "instruction.md gives no instruction.");
  const options = { downloads: downloads.test(test) };
  const checks = [{ name: "reward", type: "reward", options, place: parseYaml("", file) }];
  return { stage, checks, scripts: scriptsOf(task, where, freezer, source) };
}

function tagsOf(file: string, freezer: Freezer): string[] {
  const quiet = new Findings();
  const task = quiet.attempt(() =>
    readTaskFile(freezer.confinement.path(whereIs(file), file, "file"), quiet),
  );
  const { tags, category, difficulty } = task?.metadata ?? {};
  return [task?.task.keywords, tags, category, difficulty]
    .flat()
    .filter((tag) => typeof tag === "string");
}

function open(source: Import): ListedSuite {
  const folder = folderOf(source.path);
  const folders = caseFoldersOf(source.files);
  const confinement = new Confinement(folder, source.options.allowRead);
  const freezer = new Freezer(confinement, source.blobs, new Set(folders));
  const cases = folders
    .map((each) => join(each, "task.toml"))
    .map(
      (file): ListedCase => ({
        id: basename(dirname(file)).normalize(),
        tags: tagsOf(file, freezer),
        split: "public",
        where: whereIs(shown(file)),
        read: () => readTask(file, freezer, source),
      }),
    );
  // A task's time limit is a part of it, so running out is the agent's failure.
  const finish = async () => ({
    arms: [armOf("task")],
    baseline: "task",
    onCurtailed: "fail" as const,
  });
  return { name: basename(folder), folder, freezer, cases, finish };
}

export const harbor: Importer = {
  origin: "harbor",
  names: ["task.toml"],
  files: "Harbor's task.toml",
  flags: ["allowEnv"],
  host: "claude-code",
  open,
};
