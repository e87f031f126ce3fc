import { Hono } from "hono";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { addNote, imports, notes, withImport, withImports } from "../learning/sessions/imports.ts";
import { noteKinds } from "../learning/sessions/note-kinds.ts";
import { describeMoment, summaryBlocks } from "../learning/sessions/render.ts";
import { retrospectiveOf } from "../learning/sessions/retrospective.ts";
import type { Store } from "../store/store.ts";
import { bodyOf, reply } from "./exchange.ts";

export type ImportListing = Awaited<ReturnType<typeof imports.read>>;
export type ImportView = Awaited<ReturnType<typeof importView>>;

const place = z.number().int().positive();
const noteBody = z.object({
  source: place,
  line: place,
  kind: z.enum(noteKinds),
  text: z.string().trim().min(1, "A note needs some text.").max(10_000),
});

async function importView(store: Store, id: string) {
  const session = await withImport(store, id, retrospectiveOf);
  const timeline = session.timeline.map((moment) => {
    const [label, body = ""] = describeMoment(moment);
    const { source, line, type, abandoned } = moment;
    return { source, line, type, abandoned, label, body };
  });
  return { summary: summaryBlocks(session), timeline };
}

/** Real sessions hold secrets, so they are served only when asked for. `true` is the private store. */
export function importRoutes(location: string | true | undefined): Hono {
  const inStore = <Result>(use: (store: Store) => Promise<Result>) => {
    if (!location)
      throw new InputError("Imported sessions are shown only by `sweepyard view --imports`.");
    return withImports(location === true ? undefined : location, use);
  };
  return new Hono()
    .get("/", async (context) => reply(context, await inStore((store) => imports.read(store))))
    .get("/:id{[0-9a-f]+}", async (context) => {
      return reply(context, await inStore((store) => importView(store, context.req.param("id"))));
    })
    .get("/:id{[0-9a-f]+}/notes", async (context) => {
      return reply(context, await inStore((store) => notes.read(store, context.req.param("id"))));
    })
    .post("/:id{[0-9a-f]+}/notes", async (context) => {
      const note = await bodyOf(context, noteBody);
      return reply(
        context,
        await inStore((store) => addNote(store, context.req.param("id"), note)),
      );
    });
}
