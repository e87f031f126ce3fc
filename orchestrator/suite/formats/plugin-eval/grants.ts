import { agentUser } from "../../../../runner-image/protocol/channel.ts";
import type { FormatOptions } from "../flags.ts";

/** The original offers these to every case, whatever it lists. */
const alwaysOffered = ["Read", "Glob", "Grep", "Skill", "Agent", "TaskStop"];

const grantedByListing = [
  ...["NotebookRead", "AskUserQuestion", "TodoWrite"],
  ...["TaskCreate", "TaskGet", "TaskList", "TaskUpdate"],
];

const editors = ["Edit", "Write", "NotebookEdit"];

export function toolOf(grant: string): string {
  const tool = grant.replace(/\(.*/s, "");
  return tool === "Task" ? "Agent" : tool;
}

/** `Bash,Write` and `"Bash Write"` are lists too, but `Bash(git log, git show)` is one rule. */
function rulesIn(flags: string[] = []): string[] {
  return flags.flatMap((flag) => flag.match(/[^\s,(]+(\([^)]*\))?/g) ?? []);
}

/** Claude Code's permission rules for a case. */
export function grantsOf(listed: string[], options: FormatOptions): string[] {
  const granted = rulesIn(options.allowTools).flatMap((rule) => {
    if (!editors.includes(rule)) return rule;
    // Granting one editor grants all, within the workspace and the temporary folder.
    const folders = [`${agentUser.home}/workspace`, "/tmp"];
    return editors.flatMap((tool) => folders.map((folder) => `${tool}(/${folder}/**)`));
  });
  const withheld = rulesIn(options.disallowTools).map(toolOf);
  const free = [...alwaysOffered, ...listed.filter((tool) => grantedByListing.includes(tool))];
  return [...new Set([...free, ...granted])].filter((rule) => !withheld.includes(toolOf(rule)));
}
