import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Freezer } from "../../freezer.ts";
import { countField, textField } from "../../native/fields.ts";
import { shown, suggestion, type Where, whereIs } from "../../where.ts";
import type { YamlPlace } from "../../yaml.ts";
import type { Findings } from "../findings.ts";
import { readMarkdown } from "./frontmatter.ts";

const headingShape = {
  schema_version: z
    .string()
    .regex(/^[01](\.|$)/, "This release reads version 1 of the format")
    .optional(),
  name: textField.optional(),
  description: z.string().nullish(),
  expected_outcome: z.string().nullish(),
  tags: z.array(z.string()).optional(),
  plugins: z.array(textField).optional(),
  runs: countField.max(50).optional(),
};

const executionShape = {
  model: textField.optional(),
  append_system_prompt: z.string().optional(),
  max_turns: countField.max(200).optional(),
  timeout_seconds: z.number().positive().max(3600).optional(),
  allowed_tools: z.array(textField).optional(),
  env: z
    .record(
      z.string().regex(/^EVAL_[A-Z0-9_]*$/, "A case may set only EVAL_ variables"),
      z.string(),
    )
    .optional(),
};

const contextSchema = z.object({
  scaffold_script: textField
    .regex(/^[^\n;&|>]*$/, "It takes a script's path, never its text. Move the text to a file")
    .optional(),
  history_file: textField.optional(),
  add_dirs: z
    .array(z.string("It takes a folder's path. To copy files in, use context.scaffold_script."))
    .default([]),
});

const inYamlOnly = z.never("It belongs in case.yaml.").optional();
const unsupported = z.never("It is not supported.").optional();

const promptSchema = z.strictObject({
  ...headingShape,
  ...executionShape,
  ...{ context: inYamlOnly, execution: inYamlOnly, graders: inYamlOnly },
});
const executionSchema = z.object({
  ...executionShape,
  prompt: textField.optional(),
  artifact_publish: unsupported,
  growthbook_overrides: unsupported,
});
const yamlSchema = z.object({
  ...headingShape,
  execution: executionSchema.prefault({}),
  context: contextSchema.prefault({}),
  graders: z.array(z.unknown()).default([]),
});

type CaseSettings = z.infer<typeof promptSchema> & z.infer<typeof contextSchema>;

/** A case's `case.yaml` and `prompt.md`, merged. */
export interface CaseFiles {
  folder: string;
  where: Where;
  settings: CaseSettings;
  prompt: string;
  /** `case.yaml`, if there is one. */
  yaml?: YamlPlace;
  source: "prose" | "case_yaml" | "mixed";
}

const sections = { "": yamlSchema, execution: executionSchema, context: contextSchema };

/** The original drops a key that it does not know, and so would run a misplaced one's default. */
function checkKeys(yaml: YamlPlace, findings: Findings): void {
  for (const [section, { shape }] of Object.entries(sections)) {
    const place = section ? yaml.at(section) : yaml;
    if (typeof place.value !== "object") continue;
    for (const key of Object.keys(place.value ?? {}).filter((key) => !Object.hasOwn(shape, key))) {
      const [home] =
        Object.entries(sections).find(([, other]) => Object.hasOwn(other.shape, key)) ?? [];
      const advice = suggestion(key, Object.keys(shape));
      if (home !== undefined) {
        findings.refuse(
          place.at(key),
          `It belongs ${home ? `under "${home}:"` : "at the top level"}.`,
        );
      } else if (advice.startsWith("Did you mean")) {
        findings.refuse(place.at(key), `There is no such key. ${advice}`);
      } else {
        findings.warn(place.at(key), "The format has no such key, so it has no effect.");
      }
    }
  }
}

function readPrompt(file: string, findings: Findings) {
  const { place, fields, body } = readMarkdown(file, findings);
  const [, firstKey = ""] = /^(\w+):[^\n]*\n(?:[^\n]*\n)*?---[ \t]*$/m.exec(body) ?? [];
  if (!fields && body.startsWith(`${firstKey}:`) && Object.hasOwn(promptSchema.shape, firstKey)) {
    throw place.error("These settings would be sent as the prompt. Put a line of --- above them.");
  }
  return { body, settings: place.parse(promptSchema, fields ?? {}) };
}

export function readCaseFiles(folder: string, freezer: Freezer, findings: Findings): CaseFiles {
  const where = whereIs(shown(folder), folder);
  const [yamlFile, promptFile] = ["case.yaml", "prompt.md"].map((name) =>
    existsSync(join(folder, name)) ? freezer.confinement.path(where, name, "file") : undefined,
  );
  if (existsSync(join(folder, "case.yml"))) throw where.error("Rename case.yml to case.yaml.");
  const yaml = yamlFile ? freezer.yaml(where, yamlFile) : undefined;
  if (yaml) checkKeys(yaml, findings);
  const { execution, context, graders, ...heading } =
    yaml?.parse(yamlSchema) ?? yamlSchema.parse({});
  const markdown = promptFile ? readPrompt(promptFile, findings) : undefined;

  const { prompt: inline, ...limits } = execution;
  const prompt = markdown?.body || inline || "";
  if (!prompt)
    findings.refuse(where, "The case has no prompt, in prompt.md or in execution.prompt.");
  const hasProse = markdown || existsSync(join(folder, "graders"));
  return {
    ...{ folder, where, prompt, yaml },
    settings: { ...heading, ...limits, ...context, ...markdown?.settings },
    source: yaml ? (hasProse ? "mixed" : "case_yaml") : "prose",
  };
}
