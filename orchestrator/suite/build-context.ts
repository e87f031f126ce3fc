import { existsSync } from "node:fs";
import { join } from "node:path";
import library from "@balena/dockerignore";
import { inTime } from "../../graders/deadline.ts";
import type { Confinement } from "./confinement.ts";
import { type Files, listFolder } from "./files.ts";
import { readText } from "./text.ts";
import type { Where } from "./where.ts";

// Its types declare a default export, where the module is the function itself.
const dockerignore = library as unknown as typeof library.default;

/** The `docker` command applies `.dockerignore`, and the engine does not, so it falls to us. */
export function listBuildContext(folder: string, where: Where, confinement: Confinement): Files {
  const file = ["Dockerfile.dockerignore", ".dockerignore"].find((name) =>
    existsSync(join(folder, name)),
  );
  if (!file) return listFolder(folder, where);
  const text = readText(confinement.path(where, join(folder, file), "file"));
  const rules = dockerignore({ ignorecase: false }).add(text);
  const hasExceptions = /^\s*!/m.test(text);
  return listFolder(folder, where, (path, isFolder) => {
    // The engine needs the Dockerfile, and an exception may lie in a folder that is ignored.
    if (path === "Dockerfile" || (isFolder && hasExceptions)) return false;
    return inTime({ name: `A pattern in ${file}`, key: text }, () => rules.ignores(path));
  });
}
