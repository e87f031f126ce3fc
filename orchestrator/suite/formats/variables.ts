import type { Where } from "../where.ts";
import type { FormatOptions } from "./flags.ts";

const workerKeys = /^(ANTHROPIC|OPENAI|AWS|SWEEPYARD)_/;

/** The value of one of the operator's variables, if the operator listed it and it is set. */
export function listedVariable(
  name: string,
  { allowEnv = [] }: FormatOptions,
  where: Where,
): string | undefined {
  if (!allowEnv.includes(name)) return undefined;
  if (!workerKeys.test(name)) return process.env[name];
  throw where.error(`${name} is one of the worker's own settings, which never enter a sandbox.`);
}
