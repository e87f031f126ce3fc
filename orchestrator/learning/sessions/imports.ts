import { chmodSync, mkdirSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { InputError } from "../../errors.ts";
import { StoredBlobs } from "../../store/blobs.ts";
import { blobKey } from "../../store/layout.ts";
import { type Store, withStore } from "../../store/store.ts";
import { type Entry, Journal } from "../journal.ts";
import { noteKinds } from "./note-kinds.ts";
import { type Retrospective, retrospectiveOf } from "./retrospective.ts";
import {
  copySources,
  digestOf,
  type LocalSource,
  type Selection,
  sourceSchema,
} from "./sources.ts";

/** By the digest's start. */
export const imports = new Journal(
  "sessions",
  z.object({ id: z.string(), sources: z.array(sourceSchema) }),
);

const noteSchema = z.object({
  source: z.number().int().positive(),
  line: z.number().int().positive(),
  /** Of the file that the line is in. */
  sha256: z.string(),
  kind: z.enum(noteKinds),
  text: z.string(),
});
export type Note = Entry<z.infer<typeof noteSchema>>;

export const notes = new Journal("notes", noteSchema);

/** In the home, where no repository or bucket takes it along, and closed to other users. */
function privateStore(): string {
  const folder = join(homedir(), ".sweepyard-private");
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  return folder;
}

/** Imports have a prefix of their own, so that one rule can keep a bucket's analysts out. */
export function withImports<Result>(
  location: string | undefined,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  return withStore(`${location?.replace(/\/$/, "") || privateStore()}/imports`, use);
}

async function withCopies<Result>(
  selection: Selection,
  use: (sources: LocalSource[]) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "sweepyard-import-"));
  try {
    return await use(await copySources(selection, folder));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function previewSession(selection: Selection): Promise<Retrospective> {
  return withCopies(selection, retrospectiveOf);
}

/** Stores the files' exact bytes, if they are those that were previewed. Gives the import's id. */
export function importSession(store: Store, selection: Selection, digest: string): Promise<string> {
  return withCopies(selection, async (sources) => {
    if (digestOf(sources) !== digest) {
      throw new InputError(
        "These files are not the bytes that --expect names: one has changed, or the selection " +
          "differs. Nothing was stored. Run `sweepyard session preview` again.",
      );
    }
    await retrospectiveOf(sources);
    for (const { sha256, file } of sources) await store.put(blobKey(sha256), { file });
    const id = digest.slice(0, 12);
    await imports.write(store, id, 1, { id, sources });
    return id;
  });
}

async function readImport(store: Store, id: string) {
  const [found] = /^[0-9a-f]{12}$/.test(id) ? await imports.read(store, id) : [];
  if (found) return found;
  throw new InputError(
    `There is no imported session ${id} in ${store.location}. \`sweepyard session show\` lists them.`,
  );
}

/** `use` gets local copies of an import's files, checked against their hashes. */
export async function withImport<Result>(
  store: Store,
  id: string,
  use: (sources: LocalSource[]) => Promise<Result>,
): Promise<Result> {
  const { sources } = await readImport(store, id);
  const blobs = new StoredBlobs(store);
  try {
    const local: LocalSource[] = [];
    for (const source of sources) local.push({ ...source, file: await blobs.file(source.sha256) });
    return await use(local);
  } finally {
    blobs.close();
  }
}

export function sourceAt<Item>(sources: readonly Item[], number: number): Item {
  const source = sources[number - 1];
  if (source) return source;
  throw new InputError(`The import has no file ${number}. Its last is ${sources.length}.`);
}

export async function addNote(
  store: Store,
  id: string,
  note: Pick<Note, "source" | "line" | "kind" | "text">,
): Promise<Note> {
  const { name, lines, sha256 } = sourceAt((await readImport(store, id)).sources, note.source);
  if (note.line > lines)
    throw new InputError(`${name} has no line ${note.line}. Its last is ${lines}.`);
  return notes.append(store, id, () => ({ ...note, sha256 }));
}
