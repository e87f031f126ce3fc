import { hostAdvice, hostPattern, modelFromFlag } from "./agent.ts";
import { requireKnown } from "./checks.ts";
import { globAt } from "./glob.ts";
import { limits } from "./limits.ts";
import type { SuiteOptions } from "./options.ts";
import type { Case, Suite } from "./suite.ts";
import { suggestion, whereIs } from "./where.ts";

type CaseHeading = Pick<Case, "id" | "tags" | "split">;

/** A format calls this before it freezes its cases, and so freezes only those that will run. */
export function selectCases<Item extends CaseHeading>(all: Item[], options: SuiteOptions): Item[] {
  const ids = all.map(({ id }) => id);
  const matchers = (options.case ?? []).map((text) => {
    const glob = text.normalize();
    const matchesGlob = globAt(whereIs("--case"), glob, { dot: true, bash: true });
    const matches = (id: string) => id === glob || matchesGlob(id);
    if (ids.some(matches)) return matches;
    throw whereIs("--case").error(`No case matches "${glob}". ${suggestion(glob, ids)}`);
  });
  const knownTags = all.flatMap(({ tags }) => tags);
  requireKnown(whereIs("--tag"), "tag", options.tag, knownTags);

  const selected = all.filter(
    ({ id, tags, split }) =>
      (matchers.length === 0 || matchers.some((matches) => matches(id))) &&
      (!options.tag?.length || options.tag.some((tag) => tags.includes(tag))) &&
      (options.split ?? split) === split,
  );
  if (selected.length > 0) return selected;
  throw whereIs("--case, --tag and --split").error("No case meets them all.");
}

/** The flags that mean the same in every format, other than those that select cases. */
export function applyOptions(suite: Suite, options: SuiteOptions): Suite {
  const armNames = suite.arms.map(({ name }) => name);
  requireKnown(whereIs("--arm"), "arm", options.arm, armNames);
  const kept = armNames.filter((name) => !options.arm?.length || options.arm.includes(name));
  const { reps } = options;
  if (reps && reps > limits.reps) throw whereIs("--reps").error(`The limit is ${limits.reps}.`);
  const models = [...new Set(options.model)].map((text) => modelFromFlag(text, suite.models));
  const { allowHost = [] } = options;
  const badHost = allowHost.find((host) => !hostPattern.test(host));
  if (badHost !== undefined) throw whereIs(`--allow-host ${badHost}`).error(`${hostAdvice}.`);
  const cases = suite.cases.map((task) => {
    const network = [...new Set([...task.stage.network, ...allowHost])];
    return { ...task, reps: reps ? undefined : task.reps, stage: { ...task.stage, network } };
  });
  return {
    ...suite,
    cases,
    arms: suite.arms.filter(({ name }) => kept.includes(name)),
    baseline: kept.includes(suite.baseline) ? suite.baseline : (kept[0] ?? suite.baseline),
    models: models.length > 0 ? models : suite.models,
    reps: reps ?? suite.reps,
    judge: options.judgeModel ?? suite.judge,
  };
}
