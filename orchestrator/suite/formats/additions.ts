import * as z from "zod";
import { caseFileSchema } from "../native/case-file.ts";
import { sandboxFields } from "../native/fields.ts";
import { sweepFileSchema } from "../native/sweep-file.ts";
import { whereIs } from "../where.ts";
import { parseYaml, type YamlPlace } from "../yaml.ts";
import { nearestFolder } from "./folders.ts";
import type { ListedSuite } from "./importer.ts";

/** What a suite adds for Sweepyard lives in a file of its own, which its first tool never reads. */
export const additionsFile = "sweepyard.yaml";

const graderAdditionsSchema = z.strictObject({
  model: z.string().optional(),
  glob: z.boolean().optional(),
  missing: z.literal("empty").optional(),
  tools: z.array(z.string()).optional(),
  field: z.string().optional(),
  scope: z.enum(["main", "subagents"]).optional(),
});
export type GraderAdditions = z.infer<typeof graderAdditionsSchema>;

const fixedByFormat = z.never("It cannot be changed for another tool's case.").optional();

const caseAdditionsSchema = z.strictObject({
  ...sandboxFields.shape,
  github: z.looseObject({ repository: fixedByFormat, defaultBranch: fixedByFormat }).optional(),
  checks: caseFileSchema.shape.checks.optional(),
  scripts: caseFileSchema.shape.scripts,
  graders: z.record(z.string(), graderAdditionsSchema).default({}),
  projectSettings: z.boolean().optional(),
});
export type CaseAdditions = z.infer<typeof caseAdditionsSchema> & { place: YamlPlace };

const { seed, judge, budget, providers, prices, onCurtailed } = sweepFileSchema.shape;
const additionsSchema = z.strictObject({
  ...{ seed, judge, budget, providers, prices },
  onCurtailed: onCurtailed.unwrap().optional(),
  cases: z.record(z.string(), z.unknown()).default({}),
});
export type Additions = z.infer<typeof additionsSchema> & { place: YamlPlace };

export function readAdditions({ folder, freezer }: ListedSuite): Additions {
  const home = nearestFolder(folder, [additionsFile], freezer.confinement.folder);
  const place = home
    ? freezer.yaml(whereIs(additionsFile, home), additionsFile)
    : parseYaml("", additionsFile);
  return { ...place.parse(additionsSchema, place.value ?? {}), place };
}

/** `origin` is the suite's format, as two of the keys mean something only to a plugin's. */
export function additionsFor(additions: Additions, id: string, origin: string): CaseAdditions {
  const place = additions.place.at("cases", id);
  const written = Object.hasOwn(additions.cases, id) ? place.value : undefined;
  const misfit = ["graders", "projectSettings"].find((key) => key in Object(written));
  if (misfit && origin !== "plugin-eval")
    throw place.at(misfit).error("Only a plugin's case has it.");
  return { ...place.parse(caseAdditionsSchema, written ?? {}), place };
}
