import { githubSeedSchema } from "../../../runner-image/protocol/github.ts";
import type { Agent, Guidance } from "../../../runner-image/protocol/request.ts";
import { agentOf } from "../agent.ts";
import { listFolder, withUnixScripts } from "../files.ts";
import type { Freezer } from "../freezer.ts";
import { guidanceTrees, joinTexts, layOver } from "../guidance.ts";
import type { Arm, Model, Preparation } from "../suite.ts";
import { requireTextSize } from "../text.ts";
import { suggestion } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";
import { listOf } from "./fields.ts";
import { stepsOf, surroundingsOf } from "./stage.ts";
import type { AgentField, ArmField, GuidanceFields, PrepareField } from "./sweep-file.ts";

function requireDistinct(items: { name: string }[], place: YamlPlace): void {
  const names = items.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw place.error(`Two of these are called "${repeated}".`);
}

async function guidanceOf(
  fields: GuidanceFields,
  place: YamlPlace,
  freezer: Freezer,
  base?: Guidance,
): Promise<Guidance> {
  let bytes = 0;
  const texts = listOf(fields.instructions).map((path, index) => {
    const here = place.at("instructions").item(index);
    const text = freezer.text(here, path);
    if (!text.trim()) throw here.error(`${path} is empty, so it would test nothing.`);
    bytes += Buffer.byteLength(text);
    requireTextSize(bytes, place.at("instructions"));
    return text;
  });
  const { request, system } = fields;
  const instructions = joinTexts(texts);
  const guidance: Guidance = { instructions, skills: [], plugins: [], request, system };

  for (const [index, skill] of listOf(fields.skills).entries()) {
    const { path, scope } =
      typeof skill === "string" ? { path: skill, scope: "home" as const } : skill;
    guidance.skills.push(...(await freezer.skills(place.at("skills").item(index), path, scope)));
  }
  requireDistinct(guidance.skills, place.at("skills"));
  for (const [index, path] of listOf(fields.plugin).entries()) {
    guidance.plugins.push(await freezer.plugin(place.at("plugin").item(index), path));
  }
  requireDistinct(guidance.plugins, place.at("plugin"));

  for (const key of guidanceTrees) {
    const [written, here] = [fields[key], place.at(key)];
    if (written === undefined) continue;
    const own = withUnixScripts(listFolder(freezer.visibleFolder(here, written), here));
    guidance[key] = await freezer.blobs.addTree(
      await layOver(base?.[key], freezer.blobs, own),
      here,
    );
  }
  return guidance;
}

function preparerOf(written: string | AgentField, place: YamlPlace, models: Model[]): Agent {
  if (typeof written !== "string") return agentOf(written, place);
  const model = models.find(({ name }) => name === written);
  if (model) return agentOf(model, place);
  const names = models.map(({ name }) => name);
  throw place.error(`There is no model "${written}". ${suggestion(written, names)}`);
}

async function preparationOf(
  fields: PrepareField,
  place: YamlPlace,
  freezer: Freezer,
  models: Model[],
): Promise<Preparation> {
  const where = place.at("files");
  const github = githubSeedSchema.parse({});
  const folder = fields.files && freezer.visibleFolder(where, fields.files);
  const files = withUnixScripts(folder ? listFolder(folder, where) : new Map());
  const fixture = { tree: await freezer.blobs.addTree(files, where), revision: null };
  const stage = { ...(await surroundingsOf(fields, place, freezer)), fixture, github, watch: [] };
  if ("run" in fields) {
    return {
      agent: agentOf({ host: "scripted" }, place),
      stage: { ...stage, turns: [fields.run] },
      steps: [{ run: fields.run }, { say: "The command has run." }],
    };
  }
  const agent = preparerOf(fields.model, place.at("model"), models);
  if (agent.host === "scripted" && !fields.steps)
    throw place.error("The scripted host needs steps.");
  const steps = fields.steps && stepsOf(fields.steps, 1, place.at("steps"), freezer);
  return { agent, stage: { ...stage, turns: [fields.request] }, steps };
}

export async function freezeArm(
  [name, written, place]: [string, ArmField | string | null, YamlPlace],
  freezer: Freezer,
  models: Model[],
): Promise<Arm> {
  if (typeof written === "string") {
    const current = { scope: /:(.+)/.exec(written)?.[1] };
    return { name, guidance: { skills: [], plugins: [] }, rehearsal: {}, current };
  }
  const { byTag, prepare, told, rehearsal = {}, ...fields } = written ?? {};
  const guidance = await guidanceOf(fields, place, freezer);
  const arm: Arm = { name, guidance, told, rehearsal };
  for (const [tag, added, here] of place.at("byTag").entries(byTag)) {
    if (prepare && (added.home || added.workspace)) {
      throw here.error("An arm with prepare cannot also vary home or workspace by tag.");
    }
    arm.byTag ??= [];
    arm.byTag.push({ tag, guidance: await guidanceOf(added, here, freezer, guidance) });
  }
  if (prepare) arm.prepare = await preparationOf(prepare, place.at("prepare"), freezer, models);
  return arm;
}
