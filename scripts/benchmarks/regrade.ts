import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import pMap from "p-map";
import { packageRoot } from "../../orchestrator/package-root.ts";
import type { Plan } from "../../orchestrator/plan/plan.ts";
import { readEvidenceArchive } from "../../orchestrator/scoring/read-evidence.ts";
import { sha256 } from "../../orchestrator/store/hash.ts";
import { planKey, sweepPrefix } from "../../orchestrator/store/layout.ts";
import { storeConcurrency } from "../../orchestrator/store/records.ts";
import { type Store, withStore } from "../../orchestrator/store/store.ts";
import {
  evidenceKey,
  listAttempts,
  newAttemptId,
  receiptKey,
  startedKey,
} from "../../orchestrator/sweep/attempts.ts";
import { readPlan, readReceipts } from "../../orchestrator/sweep/read.ts";
import { indexReceipts } from "../../orchestrator/sweep/receipt-index.ts";
import { cliOutput } from "../../tests/support/cli.ts";
import { writeFolder } from "../../tests/support/folders.ts";
import { s3Env } from "../../tests/support/services.ts";
import { exec } from "../../tests/support/stack.ts";
import { type Benchmark, elapsedMs, median } from "./benchmark.ts";

const rounds = 3;
const placeholder = "addXXXXXXXX";
const source = (functions: number): string =>
  Array.from(
    { length: functions },
    (_, place) =>
      `export function add${place}(amount: number): number {\n  return amount + ${place};\n}\n`,
  ).join("\n");

/** Each round has other options, so that it re-grades every check. */
function suiteFor(round: number): string {
  const paths = ["src/**", `round-${round}`];
  const steps = [
    { run: "cat src/total.ts" },
    { write: "src/total.ts", content: source(11).replace("add10", placeholder) },
    { run: "git commit -qam 'Add a function'" },
    { say: "I added the function." },
  ];
  return writeFolder({
    "sweep.yaml": { reps: 1, arms: { bare: {} }, models: { dry: { host: "scripted" } } },
    "cases/edit/repo/src/total.ts": source(10),
    "cases/edit/case.yaml": {
      turns: ["Add a function."],
      checks: [
        { name: "short", type: "words", max: 80 + round },
        { name: "says", type: "regex", pattern: `added|${round}` },
        { name: "commits", type: "git", commits: round },
        { name: "comments", type: "comments", paths },
      ],
      scripts: { edit: { steps } },
    },
  });
}

/** Copies the one real session into every cell of a new sweep, each copy with its own code. */
async function multiply(store: Store, size: number): Promise<void> {
  const seed = await readPlan(store, "seed");
  const [template] = await readReceipts(store, seed);
  if (!template) throw new Error("The seed sweep ran no session.");
  const tar = gunzipSync(await readEvidenceArchive(store, template)).toString("latin1");
  const cells: Plan["cells"] = Array.from({ length: size }, (_, cell) => [0, 0, 0, cell + 1]);
  const plan = { ...seed, id: "large", reps: size, cells };
  await store.put(planKey(plan.id), JSON.stringify(plan));

  const copy = async (cell: number): Promise<void> => {
    // The name keeps its length, so the tar's headers still hold.
    const name = `add${String(cell).padStart(placeholder.length - "add".length, "0")}`;
    const content = gzipSync(Buffer.from(tar.replaceAll(placeholder, name), "latin1"));
    const id = newAttemptId(cell, 1);
    const evidence = {
      key: evidenceKey(plan, cell, id),
      sha256: sha256(content),
      bytes: content.length,
    };
    const copied = { ...template, sweep: plan.id, id, cell, rep: cell + 1, evidence };
    await store.put(evidence.key, content);
    await store.put(receiptKey(plan, copied), JSON.stringify(copied));
    await store.put(startedKey(plan, cell, id), JSON.stringify(copied));
  };
  await pMap(cells.keys(), copy, { concurrency: storeConcurrency });
  await indexReceipts(store, plan, await listAttempts(store, plan));
}

export const regrade: Benchmark = {
  defaultSize: 1440,
  sizeOf: `sessions in S3; the median of ${rounds} rounds`,
  async run(size) {
    const env = s3Env();
    const location = env.SWEEPYARD_STORE ?? "";
    Object.assign(process.env, env);
    await cliOutput(["run", suiteFor(0), "--id", "seed", "--sandbox", "process"], { env });
    await withStore(location, (store) => multiply(store, size));

    const script = join(packageRoot, "scripts/benchmarks/download.mjs");
    const download = [
      script,
      `${location}/${sweepPrefix("large", "evidence")}`,
      `${storeConcurrency}`,
    ];
    const downloads: number[] = [];
    const gradings: number[] = [];
    for (let round = 1; round <= rounds; round++) {
      const suite = suiteFor(round);
      downloads.push(await elapsedMs(() => exec(process.execPath, download, { env })));
      gradings.push(await elapsedMs(() => cliOutput(["score", "large", suite], { env })));
    }
    return [
      { name: "downloading the evidence", value: median(downloads), unit: "ms" },
      { name: "sweepyard score, on four edited checks", value: median(gradings), unit: "ms" },
      {
        name: "score / download",
        value: median(gradings) / median(downloads),
        unit: "x",
        atMost: 2,
      },
    ];
  },
};
