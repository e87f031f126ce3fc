import { basename, join, relative } from "node:path";
import { agentUser } from "../../../../runner-image/protocol/channel.ts";
import { parseBoundedLine } from "../../../../runner-image/protocol/lines.ts";
import type { Stage } from "../../../../runner-image/protocol/request.ts";
import { shellWord } from "../../../../runner-image/protocol/shell-word.ts";
import { fileOf, listFolder, overlay, withUnixScripts } from "../../files.ts";
import type { Freezer } from "../../freezer.ts";
import { limits } from "../../limits.ts";
import { readText } from "../../text.ts";
import { contains, shown, whereIs } from "../../where.ts";
import { additionsFile } from "../additions.ts";
import type { Findings } from "../findings.ts";
import type { CaseFiles } from "./case-files.ts";
import type { Layout } from "./layout.ts";

const suiteMount = "/suite";
const scaffoldSeconds = 120;

/** As in the original, whose suites are written for a git that runs no hooks. */
const withoutGitHooks = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "core.hooksPath",
  GIT_CONFIG_VALUE_0: "/dev/null",
};

/**
 * The plugin with its eval folder, as scaffolds reach both from their own path. What defines a
 * case is left out, so that editing a grader changes no session.
 */
export function freezeScaffoldTree(
  { root, evals, caseFolders }: Layout,
  freezer: Freezer,
): Promise<string> {
  const where = whereIs(shown(root));
  const definitions = ["case.yaml", "prompt.md", "graders", "mocks", "results", additionsFile];
  const owners = new Set([evals, ...caseFolders]);
  const isLeftOut = (path: string) =>
    basename(path) === ".sweepyard" ||
    (definitions.includes(basename(path)) && owners.has(join(evals, path, "..")));
  const inEvals = [...listFolder(evals, where, isLeftOut)].map(
    ([path, entry]) => [relative(root, join(evals, path)), entry] as const,
  );
  const rest = root === evals ? new Map() : freezer.published(where, root);
  return freezer.blobs.addTree(overlay(rest, withUnixScripts(new Map(inEvals))), where);
}

type Context = Pick<Stage, "setup" | "extras" | "env" | "history" | "addDirs">;

/** What a case's `context:` puts in the sandbox. Each missing file is kept among the findings. */
export async function contextOf(
  { yaml, settings, where }: CaseFiles,
  layout: Layout,
  scaffoldTree: () => Promise<string>,
  freezer: Freezer,
  findings: Findings,
): Promise<Context> {
  const context: Context = { extras: [], env: withoutGitHooks };
  const at = (key: string) => yaml?.at("context", key) ?? where;
  const find = (key: string, written: string | undefined, kind: "file" | "folder") =>
    written && findings.attempt(() => freezer.confinement.path(at(key), written, kind));

  const script = find("scaffold_script", settings.scaffold_script, "file");
  if (script) {
    if (!contains(layout.root, script))
      throw at("scaffold_script").error("It lies outside the suite.");
    const path = shellWord(join(suiteMount, relative(layout.root, script)));
    const run = `TERM=dumb timeout ${scaffoldSeconds} bash ${path}`;
    context.setup = [
      `unset GIT_CONFIG_COUNT "\${!EVAL_@}"`,
      "touch ~/.zshenv",
      `${run} || exit`,
    ].join("\n");
    context.extras.push({ path: suiteMount, tree: await scaffoldTree(), setupOnly: true });
    // Scaffolds put their stubs on PATH there, and Claude Code reads this before each command.
    context.env = { ...context.env, CLAUDE_ENV_FILE: `${agentUser.home}/.zshenv` };
    if (/CLAUDE\.md|\.claude\/|\.mcp\.json/.test(readText(script))) {
      const advice = `To load them, set projectSettings: true in ${additionsFile}.`;
      findings.warn(
        at("scaffold_script"),
        `The workspace's own instructions are not read. ${advice}`,
      );
    }
  }

  const history = find("history_file", settings.history_file, "file");
  if (history) {
    const content = historyOf(history, findings);
    context.history = await freezer.blobs.addTree(new Map([["history.jsonl", content]]), where);
  }

  for (const written of settings.add_dirs) {
    const folder = find("add_dirs", written, "folder");
    if (!folder) continue;
    if (folder === layout.evals || layout.caseFolders.some((other) => contains(folder, other))) {
      throw at("add_dirs").error(`${written} holds a case, so the agent would see its graders.`);
    }
    const path = `/case/${context.addDirs?.length ?? 0}/${basename(folder)}`;
    context.extras.push({ path, tree: await freezer.tree(where, folder), setupOnly: false });
    context.addDirs = [...(context.addDirs ?? []), path];
    if (!script)
      findings.warn(at("add_dirs"), "These can be read, but the workspace starts empty.");
  }
  return context;
}

function historyOf(file: string, findings: Findings) {
  const text = readText(file, limits.transcriptBytes);
  for (const [index, line] of text.split("\n").entries()) {
    const where = whereIs(`${shown(file)}:${index + 1}`);
    if (line.trim() && parseBoundedLine(line) === undefined) {
      throw where.error("Each line of a transcript must be JSON.");
    }
    if (line.includes("Base directory for this skill")) {
      findings.warn(where, "This holds a skill's text as it was recorded, in every arm.");
    }
  }
  return fileOf(text);
}
