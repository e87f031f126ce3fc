import { basename, posix } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod";
import type { Guidance } from "../../runner-image/protocol/request.ts";
import { contentOf, type Files, fileOf, followLinks, subtree } from "./files.ts";
import type { FrozenBlobs } from "./frozen-blobs.ts";
import { limits } from "./limits.ts";
import { decodeText, requireTextSize } from "./text.ts";
import { type Where, whereIs } from "./where.ts";
import { parseYaml } from "./yaml.ts";

export type Skill = Guidance["skills"][number];
export type Plugin = Guidance["plugins"][number];

export const pluginManifest = ".claude-plugin/plugin.json";

/** It becomes a folder's name in the sandbox. */
const installedName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._:-]{0,119}$/u;

/** The text of one of a tree's files, if it is there. `label` names the tree in errors. */
export function textIn(files: Files, path: string, label: string): string | undefined {
  const entry = files.get(followLinks(files, path) ?? "");
  if (entry?.kind !== "file") return undefined;
  const where = whereIs(posix.join(label, path));
  requireTextSize(entry.size, where);
  return decodeText(contentOf(entry), where);
}

function frontmatterOf(text: string, where: Where): string {
  const [, frontmatter = ""] = /^---[ \t]*\n(.*?\n)---[ \t]*(\n|$)/s.exec(text) ?? [];
  if (Buffer.byteLength(frontmatter) <= limits.settingsBytes) return frontmatter;
  throw where.error(`Its frontmatter has over ${limits.settingsBytes} bytes.`);
}

/** Hosts accept an unquoted colon in a description, which YAML does not, so each key stands alone. */
function frontmatterValue(frontmatter: string, key: string): string | undefined {
  const entry = frontmatter.split(/^(?=\S)/m).find((lines) => lines.startsWith(`${key}:`));
  if (entry === undefined) return undefined;
  const document = parseDocument(entry, { schema: "failsafe" });
  const value = document.errors.length === 0 ? document.get(key) : undefined;
  return (typeof value === "string" ? value : entry.slice(key.length + 1)).trim() || undefined;
}

function requireInstallable(name: string, where: Where): string {
  if (installedName.test(name)) return name;
  throw where.error(`"${name}" cannot be its name. Use letters, digits and dashes.`);
}

/** `label` is the skill's folder, as errors should name it. */
export async function freezeSkill(
  files: Files,
  label: string,
  scope: Skill["scope"],
  blobs: FrozenBlobs,
): Promise<Skill> {
  const text = textIn(files, "SKILL.md", label);
  if (text === undefined) throw whereIs(label).error("A skill needs a SKILL.md.");
  const where = whereIs(`${label}/SKILL.md:1`);
  const frontmatter = frontmatterOf(text, where);
  const name = requireInstallable(frontmatterValue(frontmatter, "name") ?? basename(label), where);
  const description = frontmatterValue(frontmatter, "description");
  if (!description) {
    throw where.error("A skill needs a description, between two --- lines at the top.");
  }
  const tree = await blobs.addTree(new Map(files).set("SKILL.md", fileOf(text)), whereIs(label));
  return { name, description, tree, scope };
}

/** The folders directly under `folder` that hold a SKILL.md. */
function skillFolders(files: Files, folder: string): string[] {
  const matches = [...subtree(files, folder).keys()].map((path) =>
    /^([^/]+)\/SKILL\.md$/.exec(path),
  );
  return matches.flatMap((match) => (match ? `${folder}/${match[1]}` : [])).sort();
}

export async function freezePlugin(
  files: Files,
  label: string,
  blobs: FrozenBlobs,
): Promise<Plugin> {
  const manifestText = textIn(files, pluginManifest, label) ?? "{}";
  const manifest = parseYaml(manifestText, posix.join(label, pluginManifest));
  const { name = basename(label) } = manifest.parse(z.object({ name: z.string().optional() }));
  const skills = skillFolders(files, "skills").flatMap((folder) => {
    const text = textIn(files, `${folder}/SKILL.md`, label) ?? "";
    const frontmatter = frontmatterOf(text, whereIs(`${label}/${folder}/SKILL.md:1`));
    // Such a skill is never offered to the model, so its absence from a request is no fault.
    if (frontmatterValue(frontmatter, "disable-model-invocation") === "true") return [];
    return {
      name: frontmatterValue(frontmatter, "name") ?? basename(folder),
      description: frontmatterValue(frontmatter, "description") ?? "",
    };
  });
  const tree = await blobs.addTree(files, whereIs(label));
  return { name: requireInstallable(name, manifest.at("name")), tree, skills };
}
