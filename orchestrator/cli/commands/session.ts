import { type Command, Option } from "commander";
import { noteKinds } from "../../learning/sessions/note-kinds.ts";
import { someText } from "../learning-options.ts";
import { positiveInteger, repeatable } from "../options.ts";

const work = () => import("../../learning/sessions/commands.ts");

export function addSessionCommands(program: Command): void {
  const session = program.command("session").summary("import a real session, and learn from it");
  // It ignores SWEEPYARD_STORE: a session's secrets reach a shared store only if one is named here.
  const stored = (name: string, summary: string) =>
    session
      .command(name)
      .summary(summary)
      .option("--store <location>", "a folder or a bucket (default: ~/.sweepyard-private)");
  const selecting = (command: Command) =>
    command
      .argument("<file>", "a session file of Claude Code, Codex or pi")
      .argument("[children...]", "its child sessions; Claude Code's are found for you")
      .option("--attach <file>", "a ledger or any other file (repeatable)", repeatable);

  selecting(session.command("preview").summary("summarise session files, and print their digest"))
    .option("--json", "print JSON")
    .action(async (file, children, flags) => (await work()).preview(file, children, flags));

  selecting(stored("import", "store the previewed files, byte for byte"))
    .requiredOption("--expect <digest>", "the digest that `preview` printed")
    .action(async (file, children, flags) => (await work()).importFiles(file, children, flags));

  stored("show", "show an import's timeline, usage and notes, or list the imports")
    .argument("[id]")
    .option("--json", "print JSON")
    .option("--raw <file>", "write the exact bytes of the file with this number", positiveInteger)
    .action(async (id, flags) => (await work()).show(id, flags));

  stored("note", "add a note to a line of an import")
    .argument("<id>")
    .argument("<text>", "the note", someText)
    .requiredOption("--line <number>", "as `show` gives it", positiveInteger)
    .option("--source <number>", "the file's number", positiveInteger, 1)
    .addOption(new Option("--kind <kind>").choices(noteKinds).default("finding"))
    .action(async (id, text, flags) => (await work()).note(id, text, flags));

  stored("promote", "write a draft case from a range of turns")
    .argument("<id>")
    .argument("<folder>", "the new case's folder")
    .requiredOption("--expectation <text>", "what the agent should have done", someText)
    .option("--turns <range>", "N or N-M (default: all)")
    .option("--repo <path>", "a git repository, for the starting tree")
    .option("--revision <commit>", "its commit (default: the one that the session records)")
    .action(async (id, folder, flags) => (await work()).promoteTurns(id, folder, flags));
}
