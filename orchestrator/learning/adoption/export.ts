import type { Guidance } from "../../../runner-image/protocol/request.ts";
import { type Blobs, StoredBlobs } from "../../store/blobs.ts";
import type { Store } from "../../store/store.ts";
import { type Files, fileOf } from "../../suite/files.ts";
import { guidanceTrees } from "../../suite/guidance.ts";
import { unpackTree } from "../../suite/tree.ts";
import { writeNewFolder } from "../new-folder.ts";
import type { Revision } from "./revisions.ts";

async function addGuidance(files: Files, prefix: string, guidance: Guidance, blobs: Blobs) {
  for (const name of ["instructions", "request", "system"] as const) {
    const text = guidance[name];
    if (text !== undefined) files.set(`${prefix}${name}.md`, fileOf(text));
  }
  const trees = [
    ...guidance.skills.map(({ name, tree }) => [`skills/${name}`, tree]),
    ...guidance.plugins.map(({ name, tree }) => [`plugins/${name}`, tree]),
    ...guidanceTrees.map((name) => [name, guidance[name]]),
  ];
  for (const [folder, tree] of trees) {
    if (!tree) continue;
    for (const [path, entry] of await unpackTree(await blobs.file(tree))) {
      files.set(`${prefix}${folder}/${path}`, entry);
    }
  }
}

/** A tag is any text, and must name one folder. */
function folderFor(tag: string): string {
  return tag.replace(/^\.|[/\\%]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** Writes the very bytes that were tested, and `revision.json`. Gives the paths. */
export async function exportRevision(store: Store, revision: Revision, folder: string) {
  const { scope, number, active } = revision;
  const { arm, ...grounds } = active;
  const record = { scope, revision: number, arm: arm.name, ...grounds };
  const files: Files = new Map([["revision.json", fileOf(`${JSON.stringify(record, null, 2)}\n`)]]);
  const blobs = new StoredBlobs(store);
  try {
    await addGuidance(files, "", arm.guidance, blobs);
    for (const { tag, guidance } of arm.byTag ?? []) {
      await addGuidance(files, `by-tag/${folderFor(tag)}/`, guidance, blobs);
    }
  } finally {
    blobs.close();
  }
  writeNewFolder(folder, files);
  return [...files.keys()].sort();
}
