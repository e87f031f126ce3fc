import pMap from "p-map";
import * as z from "zod";
import { readRecord, storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";

const stampSchema = z.object({
  format: z.literal(1),
  /** Its place among its subject's entries, from 1. */
  number: z.number().int().positive(),
  /** Attribution, and no authentication. */
  author: z.string(),
  at: z.iso.datetime(),
});

export type Entry<Body> = Body & z.infer<typeof stampSchema>;

export function defaultAuthor(env: NodeJS.ProcessEnv = process.env): string {
  return env.SWEEPYARD_AUTHOR || env.USER || env.USERNAME || "unknown";
}

/** Entries that are only ever added, at `FOLDER/SUBJECT/NUMBER.json`. */
export class Journal<Body extends object> {
  private readonly schema: z.ZodType<Entry<Body>>;

  constructor(
    private readonly folder: string,
    body: z.ZodType<Body>,
  ) {
    this.schema = z.intersection(body, stampSchema);
  }

  /** One subject's entries in order, or those of every subject. */
  async read(store: Store, subject?: string): Promise<Entry<Body>[]> {
    const keys = await store.list(this.prefix(subject));
    const entries = await pMap(keys, (key) => readRecord(store, key, this.schema), {
      concurrency: storeConcurrency,
    });
    return entries.filter((entry) => entry !== undefined);
  }

  /** Nothing is written, and nothing returned, if the subject has that entry already. */
  async write(
    store: Store,
    subject: string,
    number: number,
    body: Body,
    author = defaultAuthor(),
  ): Promise<Entry<Body> | undefined> {
    const at = new Date().toISOString();
    const entry = this.schema.parse({ ...body, format: 1, number, author, at });
    const key = `${this.prefix(subject)}${String(number).padStart(6, "0")}.json`;
    return (await store.create(key, JSON.stringify(entry))) ? entry : undefined;
  }

  /** `next` is asked again if another writer gets in first, so it always sees all that precedes. */
  async append(
    store: Store,
    subject: string,
    next: (earlier: Entry<Body>[]) => Body,
    author?: string,
  ): Promise<Entry<Body>> {
    for (;;) {
      const earlier = await this.read(store, subject);
      const number = (earlier.at(-1)?.number ?? 0) + 1;
      const entry = await this.write(store, subject, number, next(earlier), author);
      if (entry) return entry;
    }
  }

  private prefix(subject?: string): string {
    return `${this.folder}/${subject === undefined ? "" : `${subject}/`}`;
  }
}
