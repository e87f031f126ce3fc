import type { Command } from "commander";

export function addSuiteCommands(_program: Command): void {}
