import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { counted } from "../../graders/counted.ts";
import { exitCodes } from "../errors.ts";
import { openSandbox } from "../sandbox/open-sandbox.ts";
import type { SandboxOptions } from "../settings.ts";
import { loadSuite } from "../suite/load.ts";
import type { SuiteOptions } from "../suite/options.ts";
import { print, printJson } from "../terminal.ts";
import { containerLabels } from "../worker/reaper.ts";
import { type Calibration, calibrate } from "./calibrate.ts";
import { interruptible } from "./interruptible.ts";

export interface CheckOptions extends SandboxOptions, SuiteOptions {
  concurrency: number;
  json?: boolean;
}

function describe({ case: id, scripts, findings, notCalibrated }: Calibration): string {
  const checks = Object.keys(scripts[0]?.verdicts ?? {}).length;
  const counts = `${counted(checks, "check")}, ${counted(scripts.length, "script")}`;
  const judges =
    notCalibrated.length > 0 ? `; judges not calibrated: ${notCalibrated.join(", ")}` : "";
  return [
    `${findings.length > 0 ? "FAIL" : "ok  "}  ${id} (${counts}${judges})`,
    ...findings.map(({ message }) => `      - ${message.replaceAll("\n", "\n        ")}`),
  ].join("\n");
}

async function calibrateSuite(path: string, options: CheckOptions): Promise<Calibration[]> {
  const { suite, blobs } = await loadSuite(path, options);
  const folder = await mkdtemp(join(tmpdir(), "sweepyard-check-"));
  try {
    const sandbox = await openSandbox({ kind: options.sandbox, image: options.image });
    const labels = containerLabels("check");
    const onCase = options.json ? undefined : (done: Calibration) => print(describe(done));
    return await interruptible("Stopped.", (signal) =>
      calibrate(suite, { sandbox, blobs, folder, labels, signal }, options.concurrency, onCase),
    ).finally(() => sandbox.close());
  } finally {
    blobs.close();
    await rm(folder, { recursive: true, force: true });
  }
}

export async function checkCommand(path: string, options: CheckOptions): Promise<void> {
  const cases = await calibrateSuite(path, options);
  const findings = cases.flatMap((calibration) => calibration.findings).length;
  if (options.json) printJson({ passed: findings === 0, cases }, 2);
  else print(`${counted(findings, "finding")} in ${counted(cases.length, "case")}.`);
  if (findings > 0) process.exitCode = exitCodes.failed;
}
