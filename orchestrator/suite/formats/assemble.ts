import { isJudge } from "../../../graders/judge-model.ts";
import { githubSeedSchema } from "../../../runner-image/protocol/github.ts";
import type { Stage } from "../../../runner-image/protocol/request.ts";
import { defaultLimits } from "../agent.ts";
import { freezeChecks, requireKnown } from "../checks.ts";
import { type Freezer, freezeEach } from "../freezer.ts";
import { limits } from "../limits.ts";
import { checkDraftsOf, scriptsOf } from "../native/cases.ts";
import { nameField } from "../native/fields.ts";
import { surroundingsOf } from "../native/stage.ts";
import { selectCases } from "../selection.ts";
import type { Case, Check, Script, Suite } from "../suite.ts";
import { shown, whereIs } from "../where.ts";
import { additionsFor, type CaseAdditions, readAdditions } from "./additions.ts";
import type { CaseParts, Import, Importer, ListedCase } from "./importer.ts";
import { judgeFor, modelOf } from "./models.ts";

/** So that a suite with no scripts can still be rehearsed. No judge would pass it. */
function idleScript(turns: string[], checks: Check[]): Script {
  return {
    name: "idle",
    steps: turns.map(() => ({ say: "Rehearsal." })),
    fails: checks.filter(({ type }) => isJudge(type)).map(({ name }) => name),
  };
}

async function stageOf(
  own: CaseParts["stage"],
  added: CaseAdditions,
  freezer: Freezer,
): Promise<Omit<Stage, "watch">> {
  const { place } = added;
  const given = await surroundingsOf(added, place, freezer);
  const base = { ...defaultLimits, ...own.limits };
  const empty = async () => ({
    tree: await freezer.blobs.addTree(new Map(), place),
    revision: null,
  });
  const github = added.github ? place.at("github").parse(githubSeedSchema) : own.github;
  return {
    extras: [],
    ...own,
    fixture: own.fixture ?? (await empty()),
    setup: [own.setup, given.setup].filter(Boolean).join("\n") || undefined,
    env: { ...own.env, ...given.env },
    network: [...new Set([...(own.network ?? []), ...given.network])],
    image: given.image ?? own.image,
    github: github ?? githubSeedSchema.parse({}),
    limits: {
      ...base,
      ...added.limits,
      timeoutMs: added.timeout ?? base.timeoutMs,
      maxTurns: added.maxTurns ?? base.maxTurns,
    },
  };
}

async function freezeCase(
  { id, tags, split, read }: ListedCase,
  added: CaseAdditions,
  freezer: Freezer,
): Promise<Case & Pick<CaseParts, "model">> {
  const { stage, checks: drafts, scripts: own = [], family = id, ...rest } = await read(added);
  const more = checkDraftsOf(added.checks ?? [], added.place);
  const { checks, watch } = await freezeChecks([...drafts, ...more], freezer);
  const written = scriptsOf(added.scripts, added.place, checks, stage.turns.length, freezer);
  const scripts = [...written, ...own];
  return {
    ...{ id, family, split, tags, checks, ...rest },
    stage: { ...(await stageOf(stage, added, freezer)), watch },
    scripts: scripts.length > 0 ? scripts : [idleScript(stage.turns, checks)],
  };
}

function requireSoundIds(cases: ListedCase[], { path, findings }: Import): void {
  if (cases.length > limits.cases) {
    throw whereIs(shown(path)).error(`It has ${cases.length} cases. The limit is ${limits.cases}.`);
  }
  const seen = new Set<string>();
  for (const { id, where } of cases) {
    const [fault] = nameField.safeParse(id).error?.issues ?? [];
    if (fault) findings.refuse(where, `"${id}" cannot be a case's id. ${fault.message}.`);
    if (seen.has(id)) findings.refuse(where, `Another case has the same id, "${id}".`);
    seen.add(id);
  }
}

/** `--model` overrides the cases. Otherwise each runs on the model that it asks for. */
function withModels(
  read: (Case & Pick<CaseParts, "model">)[],
  importer: Importer,
  flags: string[] = [],
): Pick<Suite, "cases" | "models"> {
  const models = new Map<string, Suite["models"][number]>();
  const nameOf = (text: string): string => {
    const model = modelOf(text, importer);
    models.set(model.name, model);
    return model.name;
  };
  flags.forEach(nameOf);
  const cases = read.map(({ model = importer.defaultModel, ...task }) =>
    flags.length === 0 && model ? { ...task, models: [nameOf(model)] } : task,
  );
  return { cases, models: [...models.values()] };
}

/** Loads another tool's suite into the one suite model. */
export async function assemble(importer: Importer, source: Import): Promise<Suite> {
  const { options, findings } = source;
  const listed = importer.open(source);
  const additions = readAdditions(listed);
  const { place, cases: added, onCurtailed, judge, ...settings } = additions;
  requireSoundIds(listed.cases, source);
  const ids = listed.cases.map(({ id }) => id);
  const isWhole = listed.folder.startsWith(source.path) && place.folder.startsWith(source.path);
  if (isWhole)
    findings.attempt(() => requireKnown(place.at("cases"), "case", Object.keys(added), ids));

  const frozen = await freezeEach(selectCases(listed.cases, options), async (task) => {
    try {
      return await freezeCase(
        task,
        additionsFor(additions, task.id, importer.origin),
        listed.freezer,
      );
    } catch (fault) {
      return findings.keep(fault);
    }
  });
  const read = frozen.filter((task) => task !== undefined);
  const parts = await listed.finish(read).catch((fault) => findings.keep(fault));
  findings.settle();
  if (!parts) throw new Error("A fault was lost.");

  const { cases, models } = withModels(read, importer, options.model);
  const misfit = models.find(({ host }) => host === "codex" || host === "pi");
  if (misfit && cases.some(({ stage }) => stage.grants)) {
    throw whereIs(`--model ${misfit.name}`).error("A plugin's suite runs only on claude-code.");
  }
  const tested = parts.arms
    .map(({ name }) => name)
    .filter((name) => /^with(?!out)|^task/.test(name));
  const { threshold } = options;
  return {
    name: listed.name,
    origin: importer.origin,
    ...{ cases, models, reps: 3, ...settings, ...parts },
    gate: threshold === undefined ? parts.gate : { arms: tested, minCaseScore: threshold },
    onCurtailed: onCurtailed ?? parts.onCurtailed ?? "keep",
    judge: judgeFor(options.judgeModel ?? judge),
  };
}
