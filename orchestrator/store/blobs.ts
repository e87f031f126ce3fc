import { createReadStream, createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import pMap from "p-map";
import { ServiceError } from "../errors.ts";
import { sha256OfStream } from "./hash.ts";
import { blobKey } from "./layout.ts";
import { storeConcurrency } from "./records.ts";
import type { Store } from "./store.ts";

/** Frozen content, by hash. */
export interface Blobs {
  /** The path of a local file that holds it. */
  file(hash: string): Promise<string>;
}

/** Fetches each blob once, and checks it against its hash. */
export class StoredBlobs implements Blobs {
  private readonly files = new Map<string, Promise<string>>();
  private folder: string | undefined;

  constructor(private readonly store: Store) {}

  file(hash: string): Promise<string> {
    let file = this.files.get(hash);
    if (!file) {
      file = this.download(hash);
      this.files.set(hash, file);
      file.catch(() => this.files.delete(hash));
    }
    return file;
  }

  close(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }

  private async download(hash: string): Promise<string> {
    const where = `${this.store.location}/${blobKey(hash)}`;
    const content = await this.store.stream(blobKey(hash));
    if (!content) throw new ServiceError(`${where} is missing.`);
    this.folder ??= mkdtempSync(join(tmpdir(), "sweepyard-blobs-"));
    const file = join(this.folder, hash);
    await pipeline(content, createWriteStream(file));
    if ((await sha256OfStream(createReadStream(file))) !== hash) {
      throw new ServiceError(`${where} does not match its hash.`);
    }
    return file;
  }
}

/** Stores those that the store lacks. */
export async function storeBlobs(
  store: Store,
  blobs: Blobs,
  hashes: Iterable<string>,
): Promise<void> {
  await pMap(
    new Set(hashes),
    async (hash) => {
      if (await store.has(blobKey(hash))) return;
      await store.put(blobKey(hash), { file: await blobs.file(hash) });
    },
    { concurrency: storeConcurrency },
  );
}
