import type { Stage } from "../../../runner-image/protocol/request.ts";
import type { CheckDraft } from "../checks.ts";
import type { Freezer } from "../freezer.ts";
import type { FrozenBlobs } from "../frozen-blobs.ts";
import type { SuiteOptions } from "../options.ts";
import type { Case, Suite } from "../suite.ts";
import type { Where } from "../where.ts";
import type { CaseAdditions } from "./additions.ts";
import type { Findings } from "./findings.ts";
import type { FormatFlag } from "./flags.ts";

export interface Import {
  /** The real path that the user named. */
  path: string;
  /** The files under it that the importer claimed, in order. There is at least one. */
  files: [string, ...string[]];
  blobs: FrozenBlobs;
  options: SuiteOptions;
  findings: Findings;
}

/** A case as its format describes it. What it leaves out gets the native default. */
export interface CaseParts extends Partial<Pick<Case, "family" | "reps" | "arms" | "scripts">> {
  stage: Partial<Omit<Stage, "limits">> &
    Pick<Stage, "turns"> & { limits?: Partial<Stage["limits"]> };
  checks: CheckDraft[];
  /** The model that the case asks for. */
  model?: string;
}

/** Only the cases that the flags select are read in full, so a broken one blocks no other. */
export interface ListedCase extends Pick<Case, "id" | "tags" | "split"> {
  where: Where;
  read(additions: CaseAdditions): Promise<CaseParts>;
}

export type SuiteParts = Pick<Suite, "arms" | "baseline"> &
  Partial<Pick<Suite, "gate" | "details" | "onCurtailed">>;

export interface ListedSuite {
  name: string;
  /** The search for `sweepyard.yaml` starts here, and goes up to the freezer's own folder. */
  folder: string;
  freezer: Freezer;
  cases: ListedCase[];
  finish(cases: Case[]): Promise<SuiteParts>;
}

/** Another tool's way to write a suite. */
export interface Importer {
  origin: string;
  /** The names of the files that mark it, and what to call them in an error. */
  names: string[];
  files: string;
  flags: FormatFlag[];
  /** The host for a model that is named without one. */
  host: "claude-code" | "pi";
  defaultModel?: string;
  /** Whether a file with one of those names is this format's. By default it is. */
  claims?(file: string): boolean;
  open(source: Import): ListedSuite;
}
