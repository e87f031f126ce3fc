import type { Guidance } from "../../runner-image/protocol/request.ts";
import type { Blobs } from "../store/blobs.ts";
import { type Files, fileOf, innerPath, overlay, subtree } from "./files.ts";
import type { FrozenBlobs } from "./frozen-blobs.ts";
import { freezeSkill, textIn } from "./skills.ts";
import { unpackTree } from "./tree.ts";
import { whereIs } from "./where.ts";

export const guidanceTrees = ["home", "workspace"] as const;

export function joinTexts(texts: (string | undefined)[]): string | undefined {
  const present = texts.flatMap((text) => (text?.trim() ? text : []));
  if (present.length < 2) return present[0];
  return `${present.map((text) => text.trimEnd()).join("\n\n")}\n`;
}

function lastByName<Item extends { name: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.name, item])).values()];
}

/** An added tree takes the place of the base's, so it must have been laid over it when frozen. */
export function mergeGuidance(base: Guidance, added: Guidance): Guidance {
  return {
    instructions: joinTexts([base.instructions, added.instructions]),
    skills: lastByName([...base.skills, ...added.skills]),
    plugins: lastByName([...base.plugins, ...added.plugins]),
    home: added.home ?? base.home,
    workspace: added.workspace ?? base.workspace,
    request: joinTexts([base.request, added.request]),
    system: joinTexts([base.system, added.system]),
  };
}

export async function layOver(
  tree: string | undefined,
  blobs: Blobs,
  above: Files,
): Promise<Files> {
  return tree ? overlay(await unpackTree(await blobs.file(tree)), above) : above;
}

/**
 * What a preparation adds to its arm, for `sessionFor`. The paths are relative to `out/`, and the
 * new trees go into `blobs`. Throws an `InputError` if the files are no usable guidance.
 */
export async function guidanceFromFiles(
  output: Map<string, { content: Buffer; mode: number }>,
  blobs: FrozenBlobs,
  arm: { guidance: Guidance; blobs: Blobs },
): Promise<Guidance> {
  const where = whereIs("out");
  const files: Files = new Map();
  for (const [path, { content, mode }] of output) {
    files.set(innerPath(path, where), fileOf(content, (mode & 0o100) !== 0));
  }

  const instructions = joinTexts([textIn(files, "instructions.md", "out")]);
  const guidance: Guidance = { instructions, skills: [], plugins: [] };
  const folders = [...files.keys()].flatMap((path) => /^skills\/[^/]+(?=\/)/.exec(path)?.[0] ?? []);
  for (const folder of new Set(folders.sort())) {
    guidance.skills.push(await freezeSkill(subtree(files, folder), `out/${folder}`, "home", blobs));
  }
  for (const key of guidanceTrees) {
    const above = subtree(files, key);
    if (above.size === 0) continue;
    guidance[key] = await blobs.addTree(await layOver(arm.guidance[key], arm.blobs, above), where);
  }

  if (instructions || guidance.skills.length > 0 || guidance.home || guidance.workspace) {
    return guidance;
  }
  throw where.error("It holds no instructions.md, skills/NAME/, home/ or workspace/.");
}
