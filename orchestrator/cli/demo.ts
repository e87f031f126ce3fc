import { join } from "node:path";
import { packageRoot } from "../package-root.ts";
import { tell } from "../terminal.ts";
import { runCommand } from "./launching.ts";

/** The process sandbox isolates nothing, so this runs only the suite that the package ships. */
export async function demo(store: string): Promise<void> {
  tell("This demo plays scripts. No model is called, so its scores say nothing about any model.");
  await runCommand(join(packageRoot, "cases/demo"), { store, sandbox: "process" });
  tell("Browse its sessions with `sweepyard view`, or start your own suite with `sweepyard init`.");
}
