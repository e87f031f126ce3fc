import { InputError } from "../errors.ts";
import { locate } from "./confinement.ts";
import { suiteFormats } from "./formats/registry.ts";
import { FrozenBlobs } from "./frozen-blobs.ts";
import { limits } from "./limits.ts";
import type { SuiteOptions } from "./options.ts";
import { applyOptions } from "./selection.ts";
import type { Suite } from "./suite.ts";
import { charactersIn } from "./text.ts";
import { blame, whereIs } from "./where.ts";

export interface LoadedSuite {
  suite: Suite;
  /** The trees that the suite names by hash. Close them when done. */
  blobs: FrozenBlobs;
}

/** Validates and freezes a suite in any format. It runs none of the suite's code. */
export async function loadSuite(path: string, options: SuiteOptions = {}): Promise<LoadedSuite> {
  const realPath = locate(whereIs("The suite"), path, "any");
  const blobs = new FrozenBlobs();
  try {
    const format = suiteFormats.find((candidate) => candidate.recognises(realPath));
    if (!format) {
      const expected = suiteFormats.map(({ files }) => files).join("; ");
      throw new InputError(
        `${path} is not a suite. Looked for: ${expected}. \`sweepyard init\` writes one.`,
      );
    }
    const settings = { ...options, reps: options.reps ?? options.runs };
    const suite = await format.load(realPath, blobs, settings);
    if (charactersIn(suite) > limits.suiteText) {
      throw whereIs(path).error(
        `Its requests, scripts and instructions have over ${limits.suiteText} characters. ` +
          "Put large files in a case's repository, or split the suite.",
      );
    }
    const model = format.ownsModels ? [] : options.model;
    return { suite: applyOptions(suite, { ...settings, model }), blobs };
  } catch (fault) {
    blobs.close();
    throw fault instanceof Error && "syscall" in fault ? blame(whereIs(path), fault) : fault;
  }
}
