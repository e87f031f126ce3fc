import type { CheckType } from "../check-type.ts";
import { callCountCheck, callOrderCheck } from "./calls.ts";
import { changedTextCheck } from "./changed-text.ts";
import { fileCreatedCheck } from "./file-created.ts";
import { headCitedCheck } from "./head-cited.ts";
import { mockTermsCheck } from "./mock-terms.ts";
import { rewardCheck } from "./reward.ts";
import { targetJudgeCheck } from "./target-judge.ts";
import { targetRegexCheck } from "./target-regex.ts";
import { traceGateCheck } from "./trace-gate.ts";

/** What other tools' suites ask, where no native type means the same. */
export const importedCheckTypes: CheckType[] = [
  callCountCheck,
  callOrderCheck,
  changedTextCheck,
  fileCreatedCheck,
  headCitedCheck,
  mockTermsCheck,
  rewardCheck,
  targetJudgeCheck,
  targetRegexCheck,
  traceGateCheck,
];
