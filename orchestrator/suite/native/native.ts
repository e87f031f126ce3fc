import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import pMap from "p-map";
import { agentOf } from "../agent.ts";
import { requireKnown } from "../checks.ts";
import { Confinement } from "../confinement.ts";
import type { SuiteFormat } from "../format.ts";
import { Freezer, freezeEach } from "../freezer.ts";
import type { FrozenBlobs } from "../frozen-blobs.ts";
import { guidanceTrees } from "../guidance.ts";
import { limits } from "../limits.ts";
import type { SuiteOptions } from "../options.ts";
import { selectCases } from "../selection.ts";
import type { Arm, Suite } from "../suite.ts";
import { shown, whereIs } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";
import { freezeArm } from "./arms.ts";
import { type CaseDraft, freezeCase, readCase } from "./cases.ts";
import { listOf } from "./fields.ts";
import { findCaseFiles } from "./find-cases.ts";
import { readHoldout } from "./holdout.ts";
import { type SweepFile, sweepFileSchema } from "./sweep-file.ts";

/** Other formats have YAML files too, but under their own names. */
const otherFiles = /^(case|task|specification)\.ya?ml$/i;

function sweepFileAt(path: string): string | undefined {
  if (statSync(path).isFile()) {
    return /\.ya?ml$/i.test(path) && !otherFiles.test(basename(path)) ? path : undefined;
  }
  return ["sweep.yaml", "sweep.yml"].map((name) => join(path, name)).find(existsSync);
}

function requireCount(count: number, limit: number, place: YamlPlace): void {
  if (count > limit) throw place.error(`There are ${count}, and the limit is ${limit}.`);
}

function requireDistinctIds(drafts: CaseDraft[]): void {
  const folders = new Map<string, string>();
  for (const { id, place } of drafts) {
    const other = folders.get(id);
    if (other) throw place.error(`${shown(other)} has the same id, "${id}". Rename one folder.`);
    folders.set(id, place.folder);
  }
}

/** A second spelling would make a second family, and so change the headline's weights. */
function requireOneSpelling(drafts: CaseDraft[]): void {
  const spellings = new Map<string, string>();
  for (const { file, place } of drafts) {
    if (!file.family) continue;
    const key = file.family
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_-]|\.$/g, "");
    const other = spellings.get(key) ?? file.family;
    spellings.set(key, other);
    if (other === file.family) continue;
    throw place.at("family").error(`Another case writes "${other}". Spell the two alike.`);
  }
}

async function readCases(
  file: SweepFile,
  place: YamlPlace,
  freezer: Freezer,
  options: SuiteOptions,
): Promise<CaseDraft[]> {
  const paths = findCaseFiles(listOf(file.cases), place.at("cases"), freezer.confinement);
  requireCount(paths.length, limits.cases, place.at("cases"));
  const drafts = paths.map((path) => readCase(path, place.at("cases"), freezer));
  if ((file.holdout || options.holdout) && options.split !== "public") {
    const here = place.at("holdout");
    drafts.push(...(await readHoldout(file.holdout ?? {}, here, freezer.blobs, options.holdout)));
  }
  if (drafts.length === 0) throw place.at("cases").error("A sweep needs at least one case.");
  requireDistinctIds(drafts);
  requireOneSpelling(drafts);
  return drafts;
}

/** A misspelt tag or script would otherwise change an arm without a word. */
function requireArmFits(arm: Arm, drafts: CaseDraft[], place: YamlPlace, isWhole: boolean): void {
  const { byTag = [], rehearsal } = arm;
  if (isWhole) {
    const scripts = drafts.flatMap(({ file }) => Object.keys(file.scripts));
    requireKnown(place.at("rehearsal"), "script", Object.keys(rehearsal), scripts);
    const [used, known] = [byTag.map(({ tag }) => tag), drafts.flatMap(({ tags }) => tags)];
    requireKnown(place.at("byTag"), "tag", used, known);
  }
  for (const key of guidanceTrees) {
    const rivals = byTag.filter(({ guidance }) => guidance[key]).map(({ tag }) => tag);
    const torn = drafts.find(({ tags }) => rivals.filter((tag) => tags.includes(tag)).length > 1);
    if (torn) throw place.at("byTag").error(`Two tags of the case ${torn.id} each set ${key}.`);
  }
}

async function load(path: string, blobs: FrozenBlobs, options: SuiteOptions): Promise<Suite> {
  const sweepFile = sweepFileAt(path) ?? path;
  const freezer = new Freezer(new Confinement(dirname(sweepFile), options.allowRead), blobs);
  freezer.secrets.add(sweepFile);
  const place = freezer.yaml(whereIs(shown(sweepFile)), sweepFile);
  const file = place.parse(sweepFileSchema);

  requireCount(Object.keys(file.models).length, limits.models, place.at("models"));
  const models = place
    .at("models")
    .entries(file.models)
    .map(([name, model, here]) => {
      return { name, ...agentOf(model, here), timeoutMs: model.timeout, maxTurns: model.maxTurns };
    });

  requireCount(Object.keys(file.arms).length, limits.arms, place.at("arms"));
  const armEntries = place.at("arms").entries(file.arms);
  const armNames = armEntries.map(([name]) => name);
  const baseline = file.baseline ?? armNames[0];
  if (!baseline) throw place.at("arms").error("A sweep needs at least one arm.");
  requireKnown(place.at("baseline"), "arm", [baseline], armNames);
  requireKnown(place.at("gate", "arms"), "arm", file.gate?.arms, armNames);

  const drafts = await readCases(file, place, freezer, options);
  const arms = await pMap(armEntries, (entry) => freezeArm(entry, freezer, models), {
    concurrency: 1,
  });
  const isWhole = !(file.holdout && options.split === "public");
  for (const arm of arms) requireArmFits(arm, drafts, place.at("arms", arm.name), isWhole);
  const cases = await freezeEach(selectCases(drafts, options), (draft) =>
    freezeCase(draft, armNames),
  );

  const { reps, seed, onCurtailed, judge, gate, budget, providers, prices } = file;
  const name = file.name ?? basename(place.folder);
  const settings = { reps, seed, baseline, onCurtailed, judge, gate, budget, providers, prices };
  return { name, origin: "native", cases, arms, models, ...settings };
}

export const nativeFormat: SuiteFormat = {
  files: "sweep.yaml",
  recognises: (path) => sweepFileAt(path) !== undefined,
  load,
};
