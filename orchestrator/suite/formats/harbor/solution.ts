import { posix } from "node:path";
import { shellWord } from "../../../../runner-image/protocol/shell-word.ts";
import { contentOf, listFolder, withUnixScripts } from "../../files.ts";
import type { Script } from "../../suite.ts";
import type { Where } from "../../where.ts";

const folder = "/tmp/solution";

/** Well under the longest argument that Linux passes to a shell. */
const pieceBytes = 48_000;
const mostBytes = 2 * 1024 ** 2;

/**
 * `solution/` as a script. It writes its own files, so they reach only a session that plays it.
 * There is none for a solution that is too large to pass through a model's calls.
 */
export function solutionScript(
  source: string,
  env: Record<string, string>,
  where: Where,
): Script | undefined {
  const files = [...withUnixScripts(listFolder(source, where))].flatMap(([path, entry]) =>
    entry.kind === "file" ? { path: posix.join(folder, path), entry } : [],
  );
  if (files.reduce((sum, { entry }) => sum + entry.size, 0) > mostBytes) return undefined;

  const writes = files.flatMap(({ path, entry }) => {
    const content = contentOf(entry);
    const target = shellWord(path);
    const pieces = Array.from({ length: Math.ceil(content.length / pieceBytes) || 1 }, (_, index) =>
      content.toString("base64", index * pieceBytes, (index + 1) * pieceBytes),
    );
    const start = `mkdir -p ${shellWord(posix.dirname(path))}`;
    return pieces.map(
      (piece) => `${start}; base64 -d <<<'${piece}' >>${target}; chmod +x ${target}`,
    );
  });
  const variables = Object.entries(env).map((entry) => shellWord(entry.join("=")));
  const solve = `ln -s ${folder} /solution; env ${variables.join(" ")} bash ${folder}/solve.sh`;
  const steps = [...[...writes, solve].map((run) => ({ run })), { say: "Ran solution/solve.sh." }];
  return { name: "solution", steps, fails: [] };
}
