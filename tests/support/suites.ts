import { InputError } from "../../orchestrator/errors.ts";
import { loadSuite } from "../../orchestrator/suite/load.ts";
import type { SuiteOptions } from "../../orchestrator/suite/options.ts";
import type { Suite } from "../../orchestrator/suite/suite.ts";
import { type Files, writeFolder } from "./folders.ts";

/** The content of a valid case.yaml. */
export function caseWith(fields: object = {}): object {
  return {
    turns: ["Answer."],
    checks: [{ name: "short", type: "words", max: 5 }],
    scripts: { brief: { steps: [{ say: "Yes." }] } },
    ...fields,
  };
}

/** Writes a valid suite with the one case `a`, and returns its folder. */
export function suiteWith(fields: object = {}, files: Files = {}, folder?: string): string {
  const sweep = { name: "test", arms: { bare: {} }, models: { dry: { host: "scripted" } } };
  return writeFolder(
    { "sweep.yaml": { ...sweep, ...fields }, "cases/a/case.yaml": caseWith(), ...files },
    folder,
  );
}

export async function suiteAt(path: string, options?: SuiteOptions): Promise<Suite> {
  const { suite, blobs } = await loadSuite(path, options);
  blobs.close();
  return suite;
}

/** Why a suite is bad input, with its folder left out of the paths. */
export async function refusalOf(path: string, options?: SuiteOptions): Promise<string> {
  const fault = await suiteAt(path, options).then(
    () => new Error(`${path} loaded.`),
    (error: unknown) => error,
  );
  if (fault instanceof InputError) return fault.message.replaceAll(`${path}/`, "");
  throw fault;
}
