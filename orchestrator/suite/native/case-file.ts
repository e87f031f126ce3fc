import * as z from "zod";
import { githubSeedSchema } from "../../../runner-image/protocol/github.ts";
import { limits } from "../limits.ts";
import { axisSchema } from "../suite.ts";
import {
  countField,
  nameField,
  oneOrMany,
  pathField,
  sandboxFields,
  stepsField,
  textField,
} from "./fields.ts";

const layerFields = z.strictObject({
  files: pathField.optional().describe("A folder, laid over the tree."),
  write: z.record(z.string(), z.string()).optional().describe("Text by path, laid over the tree."),
  remove: z.array(pathField).optional().describe("Files or folders to delete first."),
});
export type LayerFields = z.infer<typeof layerFields>;

const commitField = layerFields.extend({
  message: textField.describe("The commit message."),
  tag: nameField.optional().describe("A tag for this commit."),
});
export type CommitField = z.infer<typeof commitField>;

/** A file of commits, which several cases can share. */
export const historyFileSchema = z.array(commitField).max(limits.items);

const commitsField = oneOrMany(z.union([commitField, pathField]));
export type CommitsField = z.infer<typeof commitsField>;

const branchField = z.strictObject({
  from: nameField.optional().describe("An earlier branch or tag. Default: the default branch."),
  commits: commitsField.optional().describe("Its own commits, written as in `history`."),
  pushed: z
    .union([z.boolean(), z.number().int().nonnegative()])
    .default(false)
    .describe("Whether the origin has it, or how many of its own commits the origin has."),
  local: z.boolean().default(true).describe("False for a branch that only the origin has."),
});

const checkField = z.looseObject({
  name: nameField.describe("Unique within the case."),
  type: z.string().describe("The kind of check. Its own options stand beside these keys."),
  axis: axisSchema
    .optional()
    .describe("Only `score`, the default for most types, enters the headline."),
  weight: z.number().positive().default(1).describe("Its share of the case's score."),
  critical: z.boolean().default(false).describe("A gate can fail on this check alone."),
  arms: z.array(nameField).min(1).optional().describe("The only arms that it applies to."),
  requires: oneOrMany(nameField)
    .optional()
    .describe("Other checks that must pass for it to count."),
});

const scriptField = z.strictObject({
  steps: stepsField.describe("What an agent might do. Each `say` ends a turn."),
  fails: z.array(nameField).default([]).describe("The checks that this script must fail."),
});

export const seenAlready = "A promoted case has been seen by its author, so it cannot be a holdout";

export const caseFileSchema = z
  .strictObject({
    description: z.string().optional().describe("A note for people. The agent never sees it."),
    promotedFrom: z.string().optional().describe("The real session behind it. Never a holdout."),
    family: nameField.optional().describe("Cases of one family share a weight in the headline."),
    split: z.enum(["public", "holdout"]).default("public").describe("Reported apart."),
    tags: z.array(nameField).default([]).describe("For `--tag`, and for an arm's `byTag`."),
    reps: countField.max(limits.reps).optional().describe("In place of the sweep's."),
    turns: z
      .union([textField, z.array(textField).min(1).max(limits.items)])
      .describe("The user's requests, in order."),
    ...sandboxFields.shape,
    repo: z
      .union([
        pathField,
        z.strictObject({
          path: pathField.describe("A folder, a git repository or a git bundle."),
          revision: textField.optional().describe("The commit to start from. Later ones are cut."),
          message: textField.optional().describe("Of a plain folder's commit."),
        }),
      ])
      .optional()
      .describe("The starting tree. Default: `repo/` beside this file."),
    history: commitsField
      .optional()
      .describe("Commits after `repo`, on the default branch. A path is a YAML list of commits."),
    branches: z.record(nameField, branchField).default({}).describe("Other branches, by name."),
    branch: nameField.optional().describe("The checked-out branch. A new name starts unpushed."),
    uncommitted: z
      .union([pathField, layerFields])
      .optional()
      .describe("Changes in the working tree that no commit holds."),
    github: githubSeedSchema.describe("What the offline GitHub starts with."),
    checks: z.array(checkField).min(1).max(limits.items).describe("How a session is graded."),
    scripts: z
      .record(nameField, scriptField)
      .default({})
      .describe("Sessions to calibrate and rehearse with. The first plays by default."),
  })
  .refine(({ promotedFrom, split }) => !promotedFrom || split === "public", {
    path: ["split"],
    message: seenAlready,
  })
  .describe("One task: its requests, starting repository and checks.");
export type CaseFile = z.infer<typeof caseFileSchema>;
