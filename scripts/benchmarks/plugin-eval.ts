import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { build } from "esbuild";
import { packageRoot } from "../../orchestrator/package-root.ts";
import { markdown, pluginCase } from "../../tests/formats/desk-plugin.ts";
import { scriptedProvider } from "../../tests/formats/scripted-provider.ts";
import { cliOutput } from "../../tests/support/cli.ts";
import { type Files, tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { dockerEnv, runnerImage } from "../../tests/support/services.ts";
import { exec } from "../../tests/support/stack.ts";
import { type Benchmark, median } from "./benchmark.ts";

const rounds = 3;
const flags = ["--model", "claude-sonnet-5-5", "-j", "4", "--allow-tools", "Write"];

const scripts = {
  triage: [
    { skill: "triage" },
    { write: "report.md", content: "# Overdue\n7\n" },
    { tool: "Read", input: { file_path: "report.md" } },
    { say: "Ticket 7 is overdue." },
  ],
};

/** One case, with and without a plugin that holds one skill. */
function pluginWith(runs: number): Files {
  const graders = {
    says: { type: "regex", pattern: "overdue" },
    wrote: { type: "file_exists", path: "report.md" },
    read: { type: "tool_used", tool: "Read" },
    fired: { type: "tool_used", tool: "Skill" },
  };
  const skill = { name: "triage", description: "Sorts support tickets by urgency." };
  return {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "desk", version: "1.0.0" }),
    "skills/triage/SKILL.md": markdown(skill, "Put overdue tickets first."),
    ...pluginCase("triage", graders, { runs }),
  };
}

/** Runs the suite, and gives its aggregate result as JSON. */
interface Runner {
  run(): Promise<string>;
  close(): Promise<unknown>;
}

async function original(plugin: Files): Promise<Runner> {
  const folder = writeFolder({ "scripts.json": JSON.stringify(scripts) });
  writeFolder(plugin, join(folder, "plugin"));
  await build({
    entryPoints: [join(packageRoot, "tests/formats/run-original.ts")],
    outfile: join(folder, "run.mjs"),
    bundle: true,
    platform: "node",
    format: "esm",
  });
  const env = { PATH: process.env.PATH, ...dockerEnv() };
  const docker = async (...args: string[]) => (await exec("docker", args, { env })).stdout.trim();
  const isolated = ["--network=none", "--user=1000:1000", "--init", "--workdir=/tmp"];
  // It removes itself in the end, should the benchmark be killed.
  const image = await runnerImage();
  const container = await docker("run", "--detach", "--rm", ...isolated, image, "sleep", "1h");
  const unpack = 'tar c -C "$0" . | docker exec -i "$1" tar x --one-top-level=run';
  await exec("sh", ["-c", unpack, folder, container], { env });
  return {
    run: () => docker("exec", "--workdir=/tmp/run", container, "node", "run.mjs", ...flags),
    close: () => docker("rm", "--force", container),
  };
}

async function own(plugin: Files): Promise<Runner> {
  const provider = await scriptedProvider(scripts);
  const baseUrl = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  const settings = { providers: { anthropic: { baseUrl } } };
  const folder = writeFolder({ ...plugin, "evals/sweepyard.yaml": settings });
  return {
    run: () =>
      cliOutput(["run", folder, "--max-cost-usd", "1000", ...flags, "--json"], {
        env: { ...dockerEnv(), SWEEPYARD_STORE: tempFolder(), ANTHROPIC_API_KEY: "made-up" },
      }),
    close: async () => provider.close(),
  };
}

async function msForEach(runner: Runner, sessions: number): Promise<number> {
  const start = performance.now();
  const result = await runner.run();
  const ms = performance.now() - start;
  const arms: Record<string, { passed: boolean }[]> = JSON.parse(result).cases[0].arms;
  const passed = Object.values(arms).flatMap((runs) => runs.filter((run) => run.passed)).length;
  if (passed !== sessions) throw new Error(`${passed} of ${sessions} sessions passed.\n${result}`);
  return ms / sessions;
}

export const pluginEval: Benchmark = {
  defaultSize: 40,
  sizeOf: `Claude Code sessions, 4 at a time; wall time for each, in ${rounds} rounds`,
  async *run(size) {
    const runs = Math.ceil(size / 2);
    const ours = await own(pluginWith(runs));
    const theirs = await original(pluginWith(runs));
    try {
      const ratios: number[] = [];
      for (let round = 1; round <= rounds; round++) {
        const theirMs = await msForEach(theirs, 2 * runs);
        yield { name: "claude plugin eval -j 4", value: theirMs, unit: "ms" };
        const ownMs = await msForEach(ours, 2 * runs);
        yield { name: "sweepyard run -j 4, in Docker", value: ownMs, unit: "ms" };
        ratios.push(ownMs / theirMs);
      }
      const name = "Sweepyard / the original, the median";
      yield { name, value: median(ratios), unit: "x", atMost: 1 };
    } finally {
      await Promise.all([ours.close(), theirs.close()]);
    }
  },
};
