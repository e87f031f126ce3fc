import type { Agent, Guidance, HostName, Stage } from "../protocol/request.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import type { Host } from "./host.ts";
import { pi } from "./pi.ts";

export const hosts: Record<HostName, Host> = {
  "claude-code": claudeCode,
  codex,
  pi,
  scripted: { instructions: claudeCode.instructions, skills: claudeCode.skills, plugins: true },
};

/** What a host cannot take of a cell, each as a phrase that follows "HOST cannot take". */
export function unsupported(agent: Agent, guidance: Guidance, stage?: Stage): string[] {
  const host = hosts[agent.host];
  const phrases = guidance.plugins
    .filter(({ skills }) => !host.plugins && skills.length === 0)
    .map(({ name }) => `the plugin ${name}, which has no skills`);
  if (agent.effort && host.efforts && !host.efforts.includes(agent.effort)) {
    phrases.push(`the effort ${agent.effort} (it takes ${host.efforts.join(", ")})`);
  }
  const settings = {
    "tool grants": stage?.grants,
    "a history file": stage?.history,
    "MCP mocks": stage?.mocks,
  };
  for (const [phrase, setting] of Object.entries(settings)) {
    if (setting && host.cli && !host.stageSettings) phrases.push(phrase);
  }
  return phrases;
}
