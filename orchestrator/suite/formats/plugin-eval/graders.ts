import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { checkPattern, patternSchema } from "../../../../graders/pattern.ts";
import { countSchema } from "../../../../graders/range.ts";
import { workspacePathSchema } from "../../../../graders/text-source.ts";
import type { Freezer } from "../../freezer.ts";
import { textField } from "../../native/fields.ts";
import { shown, whereIs } from "../../where.ts";
import type { YamlPlace } from "../../yaml.ts";
import type { Findings } from "../findings.ts";
import type { CaseFiles } from "./case-files.ts";
import { readMarkdown } from "./frontmatter.ts";

const target = z
  .union([
    z.enum(["last_message", "trace", "files", "mock_calls"]),
    z.strictObject({ source: z.literal("file"), path: workspacePathSchema }),
  ])
  .default("last_message");

const inputMatch = z.preprocess((given) => given || undefined, patternSchema.optional());

const call = z.preprocess(
  (given) => (typeof given === "string" ? { tool: given } : given),
  z.strictObject({ tool: textField, input_match: inputMatch }),
);

const common = z.strictObject({
  name: textField,
  weight: z.number().positive().default(1),
  arm: z.enum(["with-only", "both"]).optional(),
});

const graderSchemas = {
  regex: common
    .extend({
      type: z.literal("regex"),
      target,
      pattern: z.string().min(1),
      flags: z
        .string()
        .regex(/^[gimsuv]*$/, "Expected some of the flags i, m, s, u and v")
        .default(""),
      match: z
        .string()
        .regex(/^(contains|not_contains|count:\d+)$/, "Expected contains, not_contains or count:N")
        .default("contains"),
    })
    .superRefine(({ pattern, flags }, context) => checkPattern(pattern, context, flags)),
  tool_used: common.extend({
    type: z.literal("tool_used"),
    tool: textField,
    input_match: inputMatch,
    min: countSchema.optional(),
    max: countSchema.optional(),
  }),
  tool_order: common.extend({ type: z.literal("tool_order"), before: call, after: call }),
  file_exists: common.extend({
    type: z.literal("file_exists"),
    path: textField,
    exists: z.boolean().default(true),
  }),
  llm: common.extend({ type: z.literal("llm"), criteria: textField, focus: target }),
  baseline: common.extend({
    type: z.literal("baseline"),
    baseline_file: textField,
    criteria: textField,
  }),
};
type GraderType = keyof typeof graderSchemas;
export type Grader = z.infer<(typeof graderSchemas)[GraderType]>;

export interface PlacedGrader {
  grader: Grader;
  place: YamlPlace;
}

const typeSchema = z.object({ type: z.enum(Object.keys(graderSchemas) as GraderType[]) });
const bodyKeys: Partial<Record<GraderType, string>> = {
  regex: "pattern",
  llm: "criteria",
  baseline: "criteria",
};

function parseGrader(place: YamlPlace, fields: unknown, body?: string): PlacedGrader {
  const { type } = place.parse(typeSchema, fields);
  const [wrong, right] = type === "llm" ? ["target", "focus"] : ["focus", "target"];
  if (["llm", "regex"].includes(type) && wrong in Object(fields)) {
    throw place.at(wrong).error(`With type: ${type}, this key is called ${right}.`);
  }
  const key = bodyKeys[type];
  const whole = { ...(key && body && { [key]: body }), ...Object(fields) };
  return { grader: place.parse<Grader>(graderSchemas[type], whole), place };
}

function readGraderFile(
  file: string,
  freezer: Freezer,
  findings: Findings,
): PlacedGrader | undefined {
  const where = whereIs(shown(file));
  const name = basename(file);
  if (!/\.md$/i.test(name)) {
    const message = "Only .md files are graders.";
    if (/\.(ya?ml|markdown|txt)$/i.test(name)) throw where.error(`${message} Rename or move it.`);
    findings.warn(where, `${message} This is not read.`);
    return undefined;
  }
  const { place, fields, body } = readMarkdown(
    freezer.confinement.path(where, file, "file"),
    findings,
  );
  if (fields) return parseGrader(place, { name: name.slice(0, -3), ...fields }, body);
  if (/^readme\.md$/i.test(name) && !/^type:/m.test(body)) {
    findings.warn(where, "It has no frontmatter, so it is no grader.");
    return undefined;
  }
  throw place.error(
    "A grader starts with a line of ---, then its type. `claude plugin eval` drops this one unseen.",
  );
}

/** Those of `case.yaml`, then those of `graders/`. A faulty one is kept among the findings. */
export function readGraders(
  files: CaseFiles,
  freezer: Freezer,
  findings: Findings,
): PlacedGrader[] {
  const { folder, where, yaml } = files;
  const list = yaml?.at("graders");
  const inline = (Array.isArray(list?.value) ? list.value : []).flatMap(
    (_, at) => list?.at(at) ?? [],
  );
  const graders = join(folder, "graders");
  const names = existsSync(graders)
    ? readdirSync(freezer.confinement.path(where, graders, "folder")).sort()
    : [];
  const listed = names.filter((name) => !name.startsWith("."));
  if (
    inline.length === 0 &&
    !listed.some((name) => !/^readme/i.test(name) && /\.md$/i.test(name))
  ) {
    findings.refuse(where, "The case has no grader, in graders/*.md or in case.yaml.");
  }
  return [
    ...inline.map((place) => findings.attempt(() => parseGrader(place, place.value))),
    ...listed.map((name) =>
      findings.attempt(() => readGraderFile(join(graders, name), freezer, findings)),
    ),
  ].filter((grader) => grader !== undefined);
}
