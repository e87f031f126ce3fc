import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../errors.ts";
import { textTable } from "../../report/document.ts";
import type { Store } from "../../store/store.ts";
import { print, printJson, tell } from "../../terminal.ts";
import {
  addNote,
  importSession,
  imports,
  type Note,
  notes,
  previewSession,
  sourceAt,
  withImport,
  withImports,
} from "./imports.ts";
import { type Promoting, promote } from "./promote.ts";
import { renderSummary, renderTimeline } from "./render.ts";
import { retrospectiveOf } from "./retrospective.ts";

interface Flags {
  store?: string;
  json?: boolean;
  attach?: string[];
}

export async function preview(session: string, children: string[], { attach = [], json }: Flags) {
  const found = await previewSession({ session, children, attachments: attach });
  if (json) return printJson({ ...found, timeline: undefined }, 2);
  print(`${renderSummary(found)}\n\nDigest: ${found.digest}`);
  tell("Nothing was stored. Give the same files to `session import`, with --expect DIGEST.");
}

export function importFiles(
  session: string,
  children: string[],
  flags: Flags & { expect: string },
) {
  return withImports(flags.store, async (store) => {
    const selection = { session, children, attachments: flags.attach ?? [] };
    const id = await importSession(store, selection, flags.expect);
    print(id);
    tell(`Stored in ${store.location}, with any secret that the files hold.`);
  });
}

async function list(store: Store, { json }: Flags): Promise<void> {
  const all = await imports.read(store);
  if (json) return printJson(all, 2);
  if (all.length === 0) return tell(`There are no imported sessions in ${store.location}.`);
  const rows = all.map(({ id, at, sources }) => [id, at, sources[0]?.name ?? ""]);
  print(textTable([["id", "imported", "file"], ...rows]));
}

export function show(id: string | undefined, flags: Flags & { raw?: number }) {
  return withImports(flags.store, (store) => {
    if (id === undefined) return list(store, flags);
    return withImport(store, id, async (sources) => {
      if (flags.raw !== undefined) {
        if (process.stdout.isTTY) throw new InputError("--raw writes bytes. Send them to a file.");
        const bytes = createReadStream(sourceAt(sources, flags.raw).file);
        return pipeline(bytes, process.stdout, { end: false });
      }
      const [session, remarks] = [await retrospectiveOf(sources), await notes.read(store, id)];
      if (flags.json) printJson({ id, ...session, notes: remarks }, 2);
      else print(`${renderSummary(session)}\n\n${renderTimeline(session, remarks)}`);
    });
  });
}

export function note(
  id: string,
  text: string,
  flags: Flags & Pick<Note, "line" | "kind" | "source">,
) {
  return withImports(flags.store, async (store) => {
    const { source, line, kind } = flags;
    await addNote(store, id, { source, line, kind, text });
    tell(`Noted at ${source}:${line}.`);
  });
}

export function promoteTurns(id: string, folder: string, flags: Flags & Promoting) {
  return withImports(flags.store, async (store) => {
    await promote(await withImport(store, id, retrospectiveOf), folder, flags);
    tell(
      `Wrote a draft in ${folder}. Read it for secrets, add scripts, and run \`sweepyard check\`.`,
    );
  });
}
