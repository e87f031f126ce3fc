import * as z from "zod";
import { hashSchema, hostSchema } from "../../../runner-image/protocol/request.ts";
import { gateRulesSchema } from "../../stats/gate-rules.ts";
import { limits } from "../limits.ts";
import { budgetSchema, capSchema, priceSchema, providerSettingsSchema } from "../suite.ts";
import {
  countField,
  durationField,
  nameField,
  oneOrMany,
  pathField,
  sandboxFields,
  stepsField,
  textField,
} from "./fields.ts";

const agentField = z.strictObject({
  host: hostSchema.describe("The agent's program."),
  model: textField.optional().describe("The provider's full model id. `scripted` needs none."),
  provider: z.enum(["anthropic", "openai"]).optional().describe("For `pi`, if the id hides it."),
  effort: textField.optional().describe("The reasoning effort, in the host's own word."),
  maxOutputTokens: countField.optional().describe("For each model request."),
});
export type AgentField = z.infer<typeof agentField>;

const modelField = agentField.extend({
  timeout: durationField.optional().describe("Lowers each case's own."),
  maxTurns: countField.optional().describe("Lowers each case's own."),
});

const skillField = z.union([
  pathField,
  z.strictObject({
    path: pathField,
    scope: z.enum(["home", "workspace"]).default("home").describe("Where it is installed."),
  }),
]);

const guidanceFields = z.strictObject({
  instructions: oneOrMany(pathField).optional().describe("Files, joined as the host's own."),
  skills: oneOrMany(skillField).optional().describe("A skill's folder, or a folder of skills."),
  plugin: oneOrMany(pathField).optional().describe("A Claude Code plugin's folder."),
  home: pathField.optional().describe("A folder, laid over the agent's home."),
  workspace: pathField.optional().describe("A folder, laid over the workspace."),
  request: textField.optional().describe("Text added to the first request."),
  system: textField.optional().describe("Text added to the host's system prompt."),
});
export type GuidanceFields = z.infer<typeof guidanceFields>;

const preparerFields = {
  files: pathField.optional().describe("A folder of inputs, which becomes its workspace."),
  ...sandboxFields.shape,
};

const prepareField = z.union([
  z.strictObject({ run: textField.describe("A command that writes `out/`."), ...preparerFields }),
  z.strictObject({
    model: z.union([nameField, agentField]).describe("One of `models`, or a model of its own."),
    request: textField.describe("What the agent is asked. It must write `out/`."),
    steps: stepsField.optional().describe("What a rehearsal, or the scripted host, plays."),
    ...preparerFields,
  }),
]);
export type PrepareField = z.infer<typeof prepareField>;

const armField = guidanceFields.extend({
  byTag: z.record(nameField, guidanceFields).optional().describe("Added for cases with a tag."),
  prepare: prepareField.optional().describe("Makes more guidance, once for each rep."),
  told: z.boolean().optional().describe("Marks the arm that is told the answer outright."),
  rehearsal: z
    .record(nameField, z.number().nonnegative())
    .optional()
    .describe("Weights by script name, for a rehearsal's draw."),
});
export type ArmField = z.infer<typeof armField>;

const currentField = z
  .string()
  .regex(/^@current(:.+)?$/, 'Write "@current", "@current:SCOPE", or keys such as instructions')
  .describe("The guidance that is active for this suite, or for the scope after a colon.");

const budgetField = z.strictObject({
  ...budgetSchema.shape,
  session: capSchema.strict().optional().describe("The cap on each session."),
  pool: budgetSchema.shape.pool.unwrap().strict().optional().describe("A daily cap, by name."),
});

const providerField = providerSettingsSchema.strict().optional();

export const sweepFileSchema = z
  .strictObject({
    name: nameField.optional().describe("Default: the folder's name."),
    description: z.string().optional().describe("A note for people."),
    cases: oneOrMany(pathField).default("cases/*").describe("Globs for folders with a case.yaml."),
    holdout: z
      .strictObject({
        from: pathField.optional().describe("A folder, or s3://bucket/prefix. See `--holdout`."),
        sha256: hashSchema.optional().describe("Of its files. `plan` prints it when it is absent."),
      })
      .optional()
      .describe("Private cases, kept elsewhere and pinned by hash."),
    reps: countField.max(limits.reps).default(3).describe("Sessions for a case, arm and model."),
    seed: z.number().int().default(1).describe("For the running order, and a rehearsal's draws."),
    baseline: nameField
      .optional()
      .describe("What other arms are held against. Default: the first."),
    arms: z
      .record(nameField, z.union([armField, currentField]).nullable())
      .describe("The guidance under test, by name."),
    models: z.record(nameField, modelField).default({}).describe("The agents, by name."),
    judge: textField.optional().describe("The model for `judge` checks that name none."),
    onCurtailed: z
      .enum(["keep", "replace", "fail"])
      .default("keep")
      .describe("What becomes of a session that hits a limit."),
    gate: gateRulesSchema.optional().describe("What `sweepyard gate` asks by default."),
    budget: budgetField.default({}).describe("Caps in dollars (`usd`), `calls` or `tokens`."),
    providers: z
      .strictObject({ anthropic: providerField, openai: providerField })
      .default({})
      .describe("Each provider's address and rate limits."),
    prices: z
      .record(z.string(), priceSchema.strict())
      .default({})
      .describe("Dollars for a million tokens, by model id."),
  })
  .describe("A sweep: every case, in every arm, on every model.");
export type SweepFile = z.infer<typeof sweepFileSchema>;
