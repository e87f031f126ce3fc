import * as z from "zod";
import { hostAdvice, hostPattern } from "../agent.ts";
import { limits } from "../limits.ts";

export const nameField = z
  .string()
  .max(limits.nameLength)
  .regex(/^[^\s\p{Cc}](?:\P{Cc}*[^\s\p{Cc}])?$/u, "A name is one line, with no space at its ends");

export const textField = z.string().regex(/\S/, "It cannot be empty");
export const pathField = textField;
export const countField = z.number().int().positive();

export function oneOrMany<Item extends z.ZodType>(item: Item) {
  return z.union([item, z.array(item).max(limits.items)]);
}

export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

const unitMs: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 };
const durationPattern = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)$/;

/** In milliseconds. A bare number is refused, since tools disagree on its unit. */
export const durationField = z
  .string()
  .regex(durationPattern, "Give a time with its unit, such as 90s, 10m or 1h")
  .transform((text) => {
    const [, amount, unit = ""] = durationPattern.exec(text) ?? [];
    return Number(amount) * (unitMs[unit] ?? 0);
  })
  .refine((ms) => ms > 0 && ms <= 24 * 3_600_000, "Give a time above 0, and up to 24h");

const stepField = z.union([
  z.strictObject({ run: textField.describe("A shell command.") }),
  z.strictObject({ say: z.string().describe("The reply, which ends the turn.") }),
  z.strictObject({
    write: pathField.describe("The file to write, in the workspace."),
    content: z.string().describe("Its text."),
  }),
  z.strictObject({
    write: pathField.describe("The file to write, in the workspace."),
    from: pathField.describe("A file that holds its text."),
  }),
  z.strictObject({ skill: textField.describe("Loads this skill, if the arm has it.") }),
  z.strictObject({
    tool: textField.describe("One of the host's tools, by its own name."),
    input: z.record(z.string(), z.unknown()).default({}).describe("The tool's input."),
  }),
]);
export type StepField = z.infer<typeof stepField>;

export const stepsField = z.array(stepField).min(1).max(limits.items);

/** The keys that a case and a preparation share. */
export const sandboxFields = z.object({
  timeout: durationField.optional().describe("The agent's time, over all turns. Default: 10m."),
  maxTurns: countField.optional().describe("Model requests, over all turns. Default: 100."),
  limits: z
    .strictObject({
      memoryMb: countField.optional().describe("Default: 2048."),
      cpus: z.number().positive().optional().describe("Default: 2."),
      processes: countField.optional().describe("Default: 512."),
      diskMb: countField.optional().describe("Default: 2048."),
    })
    .optional()
    .describe("What the container may use."),
  setup: z
    .union([textField, z.strictObject({ file: pathField })])
    .optional()
    .describe("Bash to run in the workspace before the first turn, or a file that holds it."),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, "That cannot be a variable's name"), z.string())
    .optional()
    .describe("Variables for the agent. The values are literal: none comes from your shell."),
  image: z
    .union([textField, z.strictObject({ build: pathField })])
    .optional()
    .describe("An image's name, or a folder with a Dockerfile. The runner is added to it."),
  network: z
    .array(z.string().regex(hostPattern, hostAdvice))
    .optional()
    .describe("The hosts that the agent may reach. Default: none."),
});
export type SandboxFields = z.infer<typeof sandboxFields>;
