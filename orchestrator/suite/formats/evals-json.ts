import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { z } from "zod";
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

// Authors add keys of their own freely, as a model reads the file in the original.
const assertionSchema = z.union([
  textField.transform((text) => ({ text })),
  z.object({ text: textField }),
  z.object({ description: textField }).transform(({ description }) => ({ text: description })),
]);

const evalSchema = z.object({
  prompt: textField,
  expected_output: z.string().optional(),
  files: z.array(textField).default([]),
  expectations: z.array(assertionSchema).default([]),
  assertions: z.array(assertionSchema).default([]),
});
const headingSchema = z.object({ id: z.string().optional(), case_set: z.string().optional() });
const fileSchema = z.object({
  schema_version: z.literal(1).optional(),
  skill_name: z.string().optional(),
  evals: z.array(z.unknown()).min(1),
});

type Mapped = Pick<CheckDraft, "type" | "options" | "axis" | "arms">;

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** An assertion that needs no judge, as `KIND:VALUE`. */
function mechanical(text: string, place: Where): Mapped | undefined {
  const [, kind = "", value = ""] = /^\s*(\w+)\s*:\s*(.*?)\s*$/s.exec(text) ?? [];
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
  const expected = written.expected_output?.trim();
  const checks = (["expectations", "assertions"] as const).flatMap((key) =>
    written[key].map(({ text }, index): CheckDraft => {
      const here = place.at(key, index);
      const name = `${key.slice(0, -1)}-${index + 1}`;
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
  const { skill_name, evals } = root.parse(fileSchema, isBare ? { evals: root.value } : root.value);

  const cases = evals.map((_, index): ListedCase => {
    const place = isBare ? root.at(index) : root.at("evals", index);
    const { id = String(index + 1), case_set } = place.parse(headingSchema);
    async function read() {
      const written = place.parse(evalSchema);
      const inputs = inputsOf(written.files, place, freezer, source.findings);
      const fixture = { tree: await source.blobs.addTree(inputs, place), revision: null };
      const listing = written.files.map((name) => `- ${name}`).join("\n");
      const prompt = listing ? `${written.prompt}\n\nInput files:\n${listing}` : written.prompt;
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
