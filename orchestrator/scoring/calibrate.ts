import pLimit from "p-limit";
import { Unavailable } from "../../graders/evidence.ts";
import { isJudge } from "../../graders/judge-model.ts";
import { checkTypes } from "../../graders/registry.ts";
import type { Verdict } from "../../graders/verdict.ts";
import { ServiceError } from "../errors.ts";
import type { Arm, Case, Script, Suite } from "../suite/suite.ts";
import { endingOf } from "../worker/status.ts";
import { type Finding, idleFindings, mismatches, type Play, unproven } from "./findings.ts";
import { type CheckGrade, type GradingContext, sessionGrader } from "./grade-session.ts";
import { type DefinedCheck, gradedCase } from "./grading.ts";
import { fullestArm, type Player, playScript } from "./play.ts";
import type { StoredEvidence } from "./read-evidence.ts";
import { applyRules } from "./rules.ts";
import { sessionEvidence } from "./session-evidence.ts";

export interface Calibration {
  case: string;
  scripts: { name: string; verdicts: Record<string, Verdict | undefined> }[];
  /** The judges, which cost money and so are never called here. */
  notCalibrated: string[];
  findings: Finding[];
}

interface Played extends Play {
  evidence: StoredEvidence;
  /** Why the script could not be played to its end. */
  fault?: string;
}

async function playAndGrade(player: Player, task: Case, arm: Arm, script: Script): Promise<Played> {
  player.signal.throwIfAborted();
  const evidence = await playScript(player, task, arm, script);
  const { status, reason, suspect } = endingOf(evidence.outcome, undefined, undefined);
  if (suspect) throw new ServiceError(`The sandbox failed on ${task.id}: ${reason}`);
  if (status === "infra") return { script, evidence, verdicts: [], fault: reason };

  const checks = task.checks.map((check) => ({ ...check, arms: undefined }));
  const graded = gradedCase({ ...task, checks, scripts: [script] }, { liveJudge: false });
  const context: GradingContext = {
    ...player,
    runCommand: (command) => player.sandbox.runCommand(command),
    ask: () => Promise.reject(new Unavailable("`check` calls no model.")),
  };
  const grader = sessionGrader(context, graded, evidence, status === "completed");
  const grades = new Map<DefinedCheck, CheckGrade>();
  for (const defined of graded.checks) {
    if (!isJudge(defined.check.type)) grades.set(defined, await grader(defined));
  }
  const session = { arm: arm.name, status, scripted: true, script: script.name };
  const verdicts = applyRules(graded, session, "keep", (defined) => grades.get(defined));
  return { script, evidence, verdicts, fault: reason };
}

async function lint(player: Player, task: Case, idle: Played): Promise<Finding[]> {
  const untouched = sessionEvidence(idle.evidence, task.stage, player.blobs, true);
  const findings: Finding[] = [];
  for (const { name, type, options } of task.checks) {
    const checkType = checkTypes.get(type);
    // A check that cannot be graded has been reported already, as `unknown`.
    const linting = checkType?.lint?.(untouched, checkType.options.parse(options));
    const fault = await linting?.catch(() => undefined);
    if (fault)
      findings.push({ kind: "matches-fixture", check: name, message: `${name}: ${fault}` });
  }
  return findings;
}

async function findingsOf(
  player: Player,
  task: Case,
  idle: Played,
  plays: Played[],
): Promise<Finding[]> {
  const broken = [...plays, idle].find(({ fault }) => fault);
  if (broken) {
    const script = broken.script.name;
    const message = `The script ${script} did not play to its end. ${broken.fault}`;
    return [{ kind: "broken-script", script, message }];
  }
  const linted = await lint(player, task, idle);
  if (plays.length === 0) {
    const message = "It has no script, so nothing shows that its checks can pass and fail.";
    return [{ kind: "no-script", message }, ...linted];
  }
  return [
    ...plays.flatMap(mismatches),
    ...unproven(plays),
    ...linted,
    ...idleFindings(idle, plays),
  ];
}

/** Plays each case's scripts, and an idle session, and says what they leave unproven. */
export async function calibrate(
  suite: Suite,
  player: Player,
  concurrency: number,
  onCase?: (calibration: Calibration) => void,
): Promise<Calibration[]> {
  const limit = pLimit(concurrency);
  const failure = new AbortController();
  const stoppable = { ...player, signal: AbortSignal.any([player.signal, failure.signal]) };
  const started: Promise<Played>[] = [];

  async function calibrateCase(task: Case, arm: Arm): Promise<Calibration> {
    const play = (script: Script): Promise<Played> => {
      const played = limit(playAndGrade, stoppable, task, arm, script);
      started.push(played);
      return played;
    };
    const judges = task.checks.flatMap(({ name, type }) => (isJudge(type) ? name : []));
    const silence = task.stage.turns.map(() => ({ say: "" }));
    const [idle, ...plays] = await Promise.all([
      play({ name: "(idle)", steps: silence, fails: judges }),
      ...task.scripts.map(play),
    ]);
    player.signal.throwIfAborted();
    const scripts = plays.map(({ script, verdicts }) => {
      const calibrated = verdicts.filter(({ check }) => !isJudge(check.type));
      const named = calibrated.map(({ check, grade }) => [check.name, grade?.verdict]);
      return { name: script.name, verdicts: Object.fromEntries(named) };
    });
    const findings = await findingsOf(player, task, idle, plays);
    const calibration = { case: task.id, scripts, notCalibrated: judges, findings };
    onCase?.(calibration);
    return calibration;
  }

  try {
    return await Promise.all(
      suite.cases.flatMap((task) => {
        const arm = fullestArm(suite, task);
        return arm ? calibrateCase(task, arm) : [];
      }),
    );
  } finally {
    // No container may outlive a fault in another.
    failure.abort();
    await Promise.allSettled(started);
  }
}
