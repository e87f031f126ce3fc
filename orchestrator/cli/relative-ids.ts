import type { Command } from "commander";
import { tell } from "../terminal.ts";

const relativeId = /^(.+)@(latest|previous)$/;

/** The options whose value is a sweep's id. */
const idOptions = ["against", "recheckOf", "reuse", "sweep"];

/** Puts the real id in place of each NAME@latest and NAME@previous, before a command runs. */
export async function resolveRelativeIds(command: Command): Promise<void> {
  const options = command.opts();
  if (!options.store || options.rows) return;

  async function resolve(value: unknown): Promise<unknown> {
    const [, name, which] = relativeId.exec(typeof value === "string" ? value : "") ?? [];
    if (!name) return value;
    const { datedSweep } = await import("../sweep/dated-sweep.ts");
    const id = await datedSweep(options.store, name, which === "latest" ? 0 : 1);
    tell(`${value} is ${id}.`);
    return id;
  }

  if (["id", "suite"].includes(command.registeredArguments[0]?.name() ?? "")) {
    command.processedArgs[0] = await resolve(command.processedArgs[0]);
  }
  for (const name of idOptions.filter((each) => each in options)) {
    command.setOptionValue(name, await resolve(options[name]));
  }
}
