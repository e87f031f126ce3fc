import type { CheckType } from "./check-type.ts";
import { commandCheck } from "./command.ts";
import { commentsCheck } from "./comments.ts";
import { commitMessageCheck } from "./commit-message.ts";
import { diffScopeCheck } from "./diff-scope.ts";
import { fileLengthCheck } from "./file-length.ts";
import { gitCheck } from "./git.ts";
import { importedCheckTypes } from "./imported/registry.ts";
import { inversionCheck } from "./inversion.ts";
import { judgeCheck } from "./judge.ts";
import { sentencesCheck, wordsCheck } from "./length.ts";
import { parametersCheck } from "./parameters.ts";
import { pullRequestCheck } from "./pull-request.ts";
import { regexCheck } from "./regex.ts";
import { skillLoadedCheck } from "./skill-loaded.ts";
import { terminalStateCheck } from "./terminal-state.ts";
import { testFirstCheck } from "./test-first.ts";
import { testsCheck } from "./tests.ts";
import { toolOrderCheck } from "./tool-order.ts";
import { toolUsedCheck } from "./tool-used.ts";
import { unchangedCheck } from "./unchanged.ts";
import { unsafeTypesCheck } from "./unsafe-types.ts";
import { verificationCheck } from "./verification.ts";

const all: CheckType[] = [
  commandCheck,
  commentsCheck,
  commitMessageCheck,
  diffScopeCheck,
  fileLengthCheck,
  gitCheck,
  inversionCheck,
  judgeCheck,
  sentencesCheck,
  wordsCheck,
  parametersCheck,
  pullRequestCheck,
  regexCheck,
  skillLoadedCheck,
  terminalStateCheck,
  testFirstCheck,
  testsCheck,
  toolOrderCheck,
  toolUsedCheck,
  unchangedCheck,
  unsafeTypesCheck,
  verificationCheck,
  ...importedCheckTypes,
];

export const checkTypes: ReadonlyMap<string, CheckType> = new Map(
  all.map((checkType) => [checkType.type, checkType]),
);
