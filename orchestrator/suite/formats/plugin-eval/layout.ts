import { existsSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { Confinement } from "../../confinement.ts";
import { innerPath } from "../../files.ts";
import { pluginManifest } from "../../skills.ts";
import { contains, shown, whereIs } from "../../where.ts";
import { readYaml } from "../../yaml.ts";
import { caseFoldersOf, folderOf, mentions, nearestFolder, severalSuites } from "../folders.ts";
import type { Import } from "../importer.ts";
import { pluginMarks } from "./plugins.ts";

export interface Layout {
  /** The plugin that holds the cases, if one does. */
  plugin: string | undefined;
  /** All that the suite may read: that plugin, or else the folder that the user named. */
  root: string;
  evals: string;
  caseFolders: string[];
}

/** Other tools have a prompt.md or a case.yaml too. */
export function isCaseFile(file: string): boolean {
  const folder = dirname(file);
  const isInEvals = folder.split(sep).slice(0, -1).includes("evals");
  if (basename(file) === "graders") return isInEvals && globSync("*.md", { cwd: file }).length > 0;
  if (existsSync(join(folder, "graders"))) return true;
  if (basename(file) === "prompt.md") return isInEvals;
  if (isInEvals && !mentions(file, /^turns:/m)) return true;
  return mentions(file, /\b(schema_version|execution|graders)"?\s*:/);
}

const manifestSchema = z.object({
  experimental: z.object({ evals: z.string().optional() }).optional(),
});

function evalFolderOf(plugin: string, flag: string | undefined): string {
  if (flag) return join(plugin, innerPath(flag, whereIs("--eval-dir")));
  const where = whereIs(shown(plugin), plugin);
  const name = [pluginManifest, "plugin.json"].find((name) => existsSync(join(plugin, name)));
  if (!name) return join(plugin, "evals");
  const manifest = readYaml(new Confinement(plugin).path(where, name, "file"));
  const written = manifest.parse(manifestSchema).experimental?.evals ?? "evals";
  return join(plugin, innerPath(written, manifest.at("experimental", "evals")));
}

/** The folder called `evals` above a case, or else its parent. */
function folderAbove(caseFolder: string): string {
  const parts = caseFolder.split(sep);
  const depth = parts.lastIndexOf("evals");
  return depth < 0 ? dirname(caseFolder) : parts.slice(0, depth + 1).join(sep);
}

export function layoutOf({ path, files, options }: Import): Layout {
  const named = folderOf(path);
  const found = [...new Set(files.map((file) => dirname(file)))];
  const holders = new Set(found.map((folder) => nearestFolder(dirname(folder), pluginMarks)));
  const plugin = nearestFolder(named, pluginMarks) ?? [...holders][0];
  if (holders.size > 1 && !(plugin && contains(plugin, named))) {
    throw severalSuites(
      path,
      [...holders].map((holder) => holder ?? path),
    );
  }

  const expected = evalFolderOf(plugin ?? named, options.evalDir);
  const isExpected = found.some((folder) => contains(expected, folder));
  if (options.evalDir && !isExpected)
    throw whereIs("--eval-dir").error(`${shown(expected)} has no case.`);
  const caseFolders = caseFoldersOf(
    files.filter((file) => !isExpected || contains(expected, file)),
  );

  const above = [...new Set(caseFolders.map(folderAbove))];
  if (!isExpected && above.length > 1) throw severalSuites(path, above);
  const guessed = isExpected ? expected : (above[0] ?? named);
  const isTrusted = basename(guessed) === "evals" || contains(plugin ?? named, guessed);
  const evals = isTrusted ? guessed : named;
  const root = plugin && contains(plugin, evals) ? plugin : contains(named, evals) ? named : evals;
  return { plugin, root, evals, caseFolders };
}

export function relativeTo({ root }: Layout, path: string): string {
  return relative(root, path).split(sep).join("/");
}
