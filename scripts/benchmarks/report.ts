import { execFileSync } from "node:child_process";
import { cliPath } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { s3Env } from "../../tests/support/services.ts";
import { type Benchmark, elapsedMs, type Figure, median } from "./benchmark.ts";
import { storeSweepOf, suiteOfSize } from "./made-up-sweep.ts";

const runs = 9;

async function timeReport(label: string, env: NodeJS.ProcessEnv, suite: string): Promise<Figure[]> {
  await storeSweepOf(env.SWEEPYARD_STORE ?? "", suite);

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
    const suite = suiteOfSize(size);
    return [
      ...(await timeReport("a folder", { SWEEPYARD_STORE: tempFolder() }, suite)),
      ...(await timeReport("S3", s3Env(), suite)),
    ];
  },
};
