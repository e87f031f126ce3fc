import { execFileSync } from "node:child_process";
import { seededRandom } from "../../orchestrator/stats/bootstrap.ts";
import { openStore } from "../../orchestrator/store/store.ts";
import { cliPath } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { s3Env } from "../../tests/support/services.ts";
import { storeMadeUpSweep } from "../../tests/support/stored-sweep.ts";
import { caseWith, suiteWith } from "../../tests/support/suites.ts";
import { type Benchmark, elapsedMs, type Figure, median } from "./benchmark.ts";

const runs = 9;

/** Five arms, four models and three reps make 60 sessions for each case, with three checks each. */
function suiteOf(cases: number): string {
  const checks = [3, 4, 5].map((max) => ({ name: `under-${max}`, type: "words", max }));
  const files = Array.from({ length: cases }, (_, place) => [
    `cases/${place === 0 ? "a" : `case-${place}`}/case.yaml`,
    caseWith({ checks, family: `family-${place % 8}` }),
  ]);
  const arms = ["bare", "skills", "routing", "told", "deep"].map((arm) => [arm, { request: arm }]);
  const models = ["a", "b", "c", "d"].map((name) => [name, { host: "scripted" }]);
  const fields = { arms: Object.fromEntries(arms), models: Object.fromEntries(models), reps: 3 };
  return suiteWith(fields, Object.fromEntries(files));
}

async function timeReport(label: string, env: NodeJS.ProcessEnv, suite: string): Promise<Figure[]> {
  const random = seededRandom(1);
  const store = await openStore(env.SWEEPYARD_STORE ?? "");
  await storeMadeUpSweep(store, {
    id: "s",
    suite,
    grade: () => (random() < 0.7 ? "pass" : "fail"),
  });
  store.close();

  const time = (...args: string[]) =>
    elapsedMs(() => execFileSync(process.execPath, args, { env }));
  const node: number[] = [];
  const report: number[] = [];
  for (let run = 0; run < runs; run++) {
    node.push(await time("-e", "0"));
    report.push(await time(cliPath, "report", "s"));
  }
  return [
    { name: "node -e 0", value: median(node), unit: "ms" },
    { name: `report from ${label}`, value: median(report), unit: "ms" },
    {
      name: `report from ${label} / Node`,
      value: median(report) / median(node),
      unit: "x",
      atMost: 10,
    },
  ];
}

export const report: Benchmark = {
  defaultSize: 1440,
  sizeOf: "sessions with made-up verdicts",
  async run(size) {
    const suite = suiteOf(Math.ceil(size / 60));
    return [
      ...(await timeReport("a folder", { SWEEPYARD_STORE: tempFolder() }, suite)),
      ...(await timeReport("S3", s3Env(), suite)),
    ];
  },
};
