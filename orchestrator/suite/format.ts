import type { FrozenBlobs } from "./frozen-blobs.ts";
import type { SuiteOptions } from "./options.ts";
import type { Suite } from "./suite.ts";

/** One way to write a suite. `path` is the real path of the file or folder that the user named. */
export interface SuiteFormat {
  /** The files that it is recognised by, for the error when no format is. */
  files: string;
  /** It reads `--model` itself, and the models that it returns stand. */
  ownsModels?: boolean;
  recognises(path: string): boolean;
  /** Selects its cases with `selectCases`. The caller applies the other options. */
  load(path: string, blobs: FrozenBlobs, options: SuiteOptions): Promise<Suite>;
}
