import { isUtf8 } from "node:buffer";
import type { Guidance } from "../../runner-image/protocol/request.ts";
import { guidanceFor } from "../plan/session-for.ts";
import type { Blobs } from "../store/blobs.ts";
import { guidanceTrees } from "../suite/guidance.ts";
import type { Arm } from "../suite/suite.ts";
import { readTree } from "../suite/tree.ts";
import type { Source } from "./quotes.ts";

/** An arm, or for an arm with a preparation, what it was in one rep. */
export interface Variant {
  arm: Arm;
  rep?: number;
  prepared?: Guidance;
}

/** Every text that the variant gives a case with this tag, or with none. */
export async function sourcesOf(
  { arm, prepared }: Variant,
  tag: string | undefined,
  blobs: Blobs,
): Promise<Source[]> {
  const guidance = guidanceFor(arm, { tags: tag ? [tag] : [] }, prepared);
  const sources = (["instructions", "request", "system"] as const).flatMap((file) => {
    const text = guidance[file];
    return text ? { file, text } : [];
  });
  const trees = [
    ...guidance.skills.map(({ name, tree }) => ({ folder: `skills/${name}`, tree })),
    ...guidance.plugins.map(({ name, tree }) => ({ folder: `plugins/${name}`, tree })),
    ...guidanceTrees.map((folder) => ({ folder, tree: guidance[folder] })),
  ];
  const files: Source[] = [];
  for (const { folder, tree } of trees) {
    for (const [path, content] of tree ? await readTree(await blobs.file(tree)) : []) {
      if (isUtf8(content)) files.push({ file: `${folder}/${path}`, text: content.toString() });
    }
  }
  return [...sources, ...files];
}
