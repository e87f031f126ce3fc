import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import * as z from "zod";
import type { CheckDraft } from "../checks.ts";
import { type Files, listFolder } from "../files.ts";
import type { Freezer } from "../freezer.ts";
import { textField } from "../native/fields.ts";
import { contains, shown, type Where, whereIs } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";
import type { Findings } from "./findings.ts";
import { onlyFile } from "./folders.ts";
import type { Import, Importer, ListedCase, ListedSuite } from "./importer.ts";
import { openSkillSuite, skillFlags } from "./skill-arms.ts";

// A model reads this file in the original, so authors vary its keys freely.

/** What else an assertion's author gave it, such as a pattern, goes to the judge with its text. */
const describedSchema = z
  .looseObject({ text: textField.optional(), description: textField.optional() })
  .refine(({ text, description }) => text ?? description, "It needs a text")
  .transform(({ text, description, id, name, ...rest }) =>
    [text, description, Object.keys(rest).length > 0 && JSON.stringify(rest)]
      .filter(Boolean)
      .join("\n"),
  );
const assertionsSchema = z.preprocess(
  (given) => (typeof given === "string" ? [given] : given),
  z.array(z.union([textField, describedSchema])).default([]),
);

const headingSchema = z.object({
  id: z.string().optional(),
  name: z.string().optional(),
  case_set: z.string().optional(),
});
const evalSchema = headingSchema.extend({
  description: z.unknown().optional(),
  prompt: textField.optional(),
  question: textField.optional(),
  expected_output: z.string().nullish(),
  ground_truth: z.string().nullish(),
  files: z.array(textField).default([]),
  expectations: assertionsSchema,
  assertions: assertionsSchema,
  expected_behavior: assertionsSchema,
});
const checkNames = {
  expectations: "expectation",
  assertions: "assertion",
  expected_behavior: "behavior",
};

const fileSchema = z.object({
  schema_version: z.literal(1).optional(),
  skill_name: z.string().optional(),
});
const listSchema = z.array(z.unknown()).min(1, "It has no case");

type Mapped = Pick<CheckDraft, "type" | "options" | "axis" | "arms">;

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** An assertion that needs no judge, as `KIND:VALUE`. */
function mechanical(text: string, place: Where): Mapped | undefined {
  const [, kind = "", value = ""] = /^(\w+)\s*:\s*(.*)/s.exec(text.trim()) ?? [];
  switch (kind.toLowerCase()) {
    case "response_contains":
      return { type: "regex", options: { pattern: literally(value) } };
    case "response_not_contains":
      return { type: "regex", options: { pattern: literally(value), absent: true } };
    case "artifact_exists":
      return { type: "file-created", options: { path: value } };
    case "activation_evidence_contains":
      return { type: "skill-loaded", options: { skill: value }, axis: "indicator", arms: ["with"] };
    case "tool_event_count_gte":
      if (!/^\d+$/.test(value)) throw place.error("tool_event_count_gte takes a whole number.");
      return { type: "call-count", options: { min: Number(value) } };
    case "exit_status":
      if (value.toLowerCase() !== "completed")
        throw place.error(`exit_status:${value} is not supported.`);
      // Any session that replies passes, so in the score it would only hide the differences.
      return { type: "words", options: { min: 0 }, axis: "indicator" };
    case "environment_state":
      throw place.error("environment_state is not supported.");
  }
  return undefined;
}

function judged(text: string, expected?: string): Mapped {
  const context = expected ? `\nFor context only, a good outcome is: ${expected}` : "";
  return { type: "judge", options: { criteria: text + context, show: ["transcript", "diff"] } };
}

function checksOf(written: z.infer<typeof evalSchema>, place: YamlPlace): CheckDraft[] {
  const expected = (written.expected_output ?? written.ground_truth)?.trim();
  const checks = (Object.keys(checkNames) as (keyof typeof checkNames)[]).flatMap((key) =>
    written[key].map((text, index): CheckDraft => {
      const here = place.at(key, index);
      const name = `${checkNames[key]}-${index + 1}`;
      return { name, place: here, ...(mechanical(text, here) ?? judged(text, expected)) };
    }),
  );
  if (checks.some(({ axis }) => !axis)) return checks;
  if (!expected) throw place.error("It has nothing to grade. Give assertions or expected_output.");
  return [
    ...checks,
    { name: "expected-output", place, ...judged(`The outcome is this: ${expected}`) },
  ];
}

/** Each input keeps its path from the skill's root, which is how prompts name it. */
function inputsOf(
  written: string[],
  place: YamlPlace,
  freezer: Freezer,
  findings: Findings,
): Files {
  const root = basename(place.folder) === "evals" ? dirname(place.folder) : place.folder;
  const files: Files = new Map();
  for (const [index, name] of written.entries()) {
    const base = [root, place.folder].find((folder) => existsSync(resolve(folder, name))) ?? root;
    const where = { folder: base, error: (text: string) => place.at("files", index).error(text) };
    const path = findings.attempt(() => freezer.confinement.path(where, name, "any"));
    if (!path) continue;
    if (contains(path, join(place.folder, "evals.json")))
      throw where.error("It holds the assertions.");
    const inner = contains(base, path) ? relative(base, path) : basename(path);
    const entries = statSync(path).isDirectory()
      ? [...listFolder(path, where)].map(([each, entry]) => [join(inner, each), entry] as const)
      : [...listFolder(path, where).values()].map((entry) => [inner, entry] as const);
    for (const [each, entry] of entries) files.set(each, entry);
  }
  return files;
}

function open(source: Import): ListedSuite {
  const file = onlyFile(source);
  const folder = dirname(file);
  const home = basename(folder) === "evals" ? dirname(folder) : folder;
  const { freezer, compare } = openSkillSuite(source, home);
  const root = freezer.yaml(whereIs(shown(file)), file);
  const isBare = Array.isArray(root.value);
  const { skill_name } = root.parse(fileSchema, isBare ? {} : root.value);
  const list = isBare ? root : root.at(root.at("cases").value ? "cases" : "evals");

  const cases = list.parse(listSchema).map((_, index): ListedCase => {
    const place = list.at(index);
    const { name, id = name ?? String(index + 1), case_set } = place.parse(headingSchema);
    async function read() {
      const written = place.parse(evalSchema);
      const request = written.prompt ?? written.question;
      if (!request) throw place.at("prompt").error("It is missing.");
      for (const key of Object.keys(Object(place.value))) {
        if (key in evalSchema.shape) continue;
        source.findings.warn(whereIs(shown(file)), `The key ${key} is not graded.`);
      }
      const inputs = inputsOf(written.files, place, freezer, source.findings);
      const fixture = { tree: await source.blobs.addTree(inputs, place), revision: null };
      const listing = written.files.map((name) => `- ${name}`).join("\n");
      const prompt = listing ? `${request}\n\nInput files:\n${listing}` : request;
      return { stage: { turns: [prompt], fixture }, checks: checksOf(written, place) };
    }
    return { id, tags: case_set ? [case_set] : [], split: "public", where: place, read };
  });
  return { name: skill_name ?? basename(home), folder, freezer, cases, finish: compare };
}

export const evalsJson: Importer = {
  origin: "evals-json",
  names: ["evals.json"],
  files: "a skill's evals/evals.json",
  flags: skillFlags,
  host: "claude-code",
  open,
};
