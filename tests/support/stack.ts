import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageRoot } from "../../orchestrator/package-root.ts";

export type Env = Record<string, string>;

export const exec = promisify(execFile);

const script = join(packageRoot, "scripts/stack");

/** Runs scripts/stack on a state folder, and returns the variables that it exports. */
export async function stack(state: string, args: string[], env: Env = {}): Promise<Env> {
  const { stdout } = await exec(script, args, {
    env: { ...process.env, ...env, SWEEPYARD_STACK: state },
  });
  const exported = stdout.matchAll(/^export (\w+)=(.*)$/gm);
  return Object.fromEntries([...exported].map(([, name, value]) => [name, value]));
}

/** The path of a program from conda-forge, which is installed into the cache if need be. */
export async function condaProgram(program: string, packageSpec = program): Promise<string> {
  return (await exec(script, ["tool", program, packageSpec])).stdout.trim();
}
