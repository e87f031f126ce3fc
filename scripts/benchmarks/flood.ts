import { readEvidence } from "../../orchestrator/scoring/read-evidence.ts";
import { withStore } from "../../orchestrator/store/store.ts";
import { readPlan, readReceipts } from "../../orchestrator/sweep/read.ts";
import { evidenceMembers } from "../../runner-image/protocol/members.ts";
import { cliOutput } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { dockerEnv, privateRedis, runnerImage, s3Env } from "../../tests/support/services.ts";
import { caseWith, suiteWith } from "../../tests/support/suites.ts";
import { startWorker } from "../../tests/support/sweeps.ts";
import type { Benchmark } from "./benchmark.ts";
import { peakMbOf } from "./peak-memory.ts";

/** The kernel's own count, under cgroup v2 or v1. */
const printPeak =
  "cd /sys/fs/cgroup && cat memory.peak 2>/dev/null || cat memory/memory.max_usage_in_bytes";

/** Random text, so that compression hides none of what is kept. */
const printText = (megabytes: number): string =>
  `base64 /dev/urandom | head -c ${megabytes * 1024 ** 2}`;

async function onlySessionIn(folder: string) {
  return withStore(folder, async (store) => {
    const [receipt] = await readReceipts(store, await readPlan(store, "bench"));
    if (receipt?.status !== "completed") throw new Error(`The session failed: ${receipt?.reason}`);
    return readEvidence(store, receipt);
  });
}

/** One session on a fresh worker, which also scores it. */
async function measure(megabytes: number) {
  const steps = [{ run: printText(megabytes) }, { run: printPeak }, { say: "Done." }];
  const task = caseWith({ scripts: { loud: { steps } } });
  const suite = suiteWith({ reps: 1 }, { "cases/a/case.yaml": task });
  const redis = await privateRedis();
  const env = { ...dockerEnv(), ...s3Env(), ...redis.env };
  const worker = await startWorker([], { env });
  try {
    await cliOutput(["run", suite, "--id", "bench"], { env });
    const folder = tempFolder();
    await cliOutput(["pull", "bench", folder], { env });
    const { archive, events, outcome } = await onlySessionIn(folder);
    const [printed, peak] = events.filter((event) => event.type === "tool-result");
    return {
      worker: peakMbOf(worker),
      container: Number(peak?.output) / 1024 ** 2,
      evidence: archive.length / 1024 ** 2,
      isCut: printed?.cut === true && outcome.cut.includes(evidenceMembers.stream),
    };
  } finally {
    await worker.stop();
    await redis.stop();
  }
}

export const flood: Benchmark = {
  defaultSize: 1024,
  sizeOf: "MB that a session prints, against a tenth of that and 1 MB",
  async *run(size) {
    await runnerImage();
    const measured = [];
    for (const megabytes of [1, Math.ceil(size / 10), size]) {
      const found = await measure(megabytes);
      measured.push({ megabytes, ...found });
      yield { name: `${megabytes} MB: the worker's peak`, value: found.worker, unit: "MB" };
      yield { name: `${megabytes} MB: the container's peak`, value: found.container, unit: "MB" };
      yield { name: `${megabytes} MB: the evidence`, value: found.evidence, unit: "MB" };
    }
    const [quiet, tenth, loud] = measured;
    if (!quiet || !tenth || !loud) return;
    for (const part of ["worker", "container"] as const) {
      for (const [other, atMost] of [[quiet], [tenth, 1.5]] as const) {
        const name = `the ${part}'s peak: ${size} MB / ${other.megabytes} MB`;
        yield { name, value: loud[part] / other[part], unit: "x", atMost };
      }
    }
    const name = "the evidence is marked as cut (1 is yes)";
    yield { name, value: Number(loud.isCut), unit: "", atLeast: 1 };
  },
};
