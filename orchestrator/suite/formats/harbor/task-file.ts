import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { InputError } from "../../../errors.ts";
import { hostAdvice, hostPattern } from "../../agent.ts";
import { limits } from "../../limits.ts";
import { faultsOf, faultWording } from "../../schema-faults.ts";
import { readText } from "../../text.ts";
import { shown, suggestion, type Where, whereIs } from "../../where.ts";
import type { Findings } from "../findings.ts";

/** An empty list, or the given value, asks for nothing. */
function unsupported(what: string, harmless?: unknown) {
  const isHarmless = (value: unknown) =>
    value === harmless || (Array.isArray(value) && !value.length);
  return z.unknown().refine(isHarmless, `${what} not supported.`).optional();
}

const seconds = z.number().positive().max(86_400);
const env = z.record(z.string(), z.string()).default({});
const user = z.literal(["root", "0", 0], "A user other than root is not supported.").optional();
const size = z
  .string()
  .regex(/^\d+(\.\d+)?\s*[GMK]i?B?$/i, 'Expected a size, such as "2G"')
  .transform(
    (text) => Number.parseFloat(text) * (/g/i.test(text) ? 1024 : /k/i.test(text) ? 1 / 1024 : 1),
  );

const networkShape = {
  network_mode: z.enum(["public", "no-network", "allowlist"]).optional(),
  allowed_hosts: z.array(z.string().regex(hostPattern, hostAdvice)).optional(),
};

const tables = {
  agent: z.object({ timeout_sec: seconds.optional(), user, ...networkShape }),
  verifier: z.object({
    timeout_sec: seconds.default(600),
    env,
    user,
    environment_mode: unsupported("A separate verifier environment is", "shared"),
    environment: unsupported("A separate verifier environment is"),
    collect: unsupported("Collect hooks are"),
    ...networkShape,
  }),
  environment: z.object({
    docker_image: z.string().optional(),
    build_timeout_sec: z.number().optional(),
    cpus: z.number().positive().optional(),
    memory_mb: z.number().positive().optional(),
    storage_mb: z.number().positive().optional(),
    memory: size.optional(),
    storage: size.optional(),
    workdir: z.string().startsWith("/").optional(),
    env,
    allow_internet: z.boolean().optional(),
    ...networkShape,
    os: unsupported("A system other than Linux is", "linux"),
    gpus: unsupported("GPUs are", 0),
    gpu_types: unsupported("GPUs are"),
    tpu: unsupported("TPUs are"),
    skills_dir: unsupported("A task's own skills are"),
    healthcheck: unsupported("Health checks are"),
    mcp_servers: unsupported("A task's MCP servers are"),
  }),
  solution: z.object({ env }),
};

const taskSchema = z.object({
  schema_version: z.string().optional(),
  version: z.string().optional(),
  source: z.unknown().optional(),
  task: z.object({ keywords: z.array(z.string()).default([]) }).prefault({}),
  metadata: z.record(z.string(), z.unknown()).default({}),
  agent: tables.agent.prefault({}),
  verifier: tables.verifier.prefault({}),
  environment: tables.environment.prefault({}),
  solution: tables.solution.prefault({}),
  artifacts: unsupported("Collecting artifacts is"),
  steps: unsupported("Tasks with several steps are"),
  multi_step_reward_strategy: z.unknown().optional(),
});

export type TaskFile = z.infer<typeof taskSchema> & { at(...path: PropertyKey[]): Where };

/** Finding the line of each takes a pass over the file. */
const mostFaults = 10;

/** The parser keeps no positions, so this finds each part of the path after the one before it. */
function lineOf(text: string, path: PropertyKey[]): number {
  const lines = text.split("\n");
  let found = 0;
  for (const key of path.filter((key) => typeof key === "string")) {
    const names = (line: string): string[] => line.split(/[=#]/)[0]?.match(/[\w-]+/g) ?? [];
    const next = lines.findIndex((line, index) => index >= found && names(line).includes(key));
    found = Math.max(found, next);
  }
  return found + 1;
}

function parseToml(text: string, file: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (fault) {
    if (!(fault instanceof TomlError)) throw fault;
    throw whereIs(`${shown(file)}:${fault.line}`).error(fault.message.split("\n")[0] ?? "");
  }
}

/** The caller has confined the path. */
export function readTaskFile(file: string, findings: Findings): TaskFile {
  const text = readText(file, limits.settingsBytes);
  const written = parseToml(text, file);
  const at = (...path: PropertyKey[]) =>
    whereIs(`${shown(file)}:${lineOf(text, path)}: ${path.map(String).join(".")}`);

  for (const [table, { shape }] of [["", taskSchema] as const, ...Object.entries(tables)]) {
    const keys = Object.keys(Object(table ? written[table] : written));
    for (const key of keys.filter((key) => !Object.hasOwn(shape, key)).slice(0, mostFaults)) {
      findings.warn(
        table ? at(table, key) : at(key),
        `Harbor has no such key, so it has no effect. ${suggestion(key, Object.keys(shape))}`,
      );
    }
  }
  const { data, error } = taskSchema.safeParse(written, { error: faultWording([]) });
  if (data) return { ...data, at };
  const faults = faultsOf(error.issues)
    .slice(0, mostFaults)
    .map(({ path, message }) => at(...path).error(message));
  throw new InputError(faults.map(({ message }) => message).join("\n"));
}
