import { randomUUID } from "node:crypto";
import { createReadStream, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Blobs } from "../store/blobs.ts";
import { sha256OfStream } from "../store/hash.ts";
import { type Files, followLinks } from "./files.ts";
import { packTree } from "./tree.ts";
import { blame, type Where } from "./where.ts";

/** What has been frozen and is not yet in a store. It lives in a temporary folder until closed. */
export class FrozenBlobs implements Blobs {
  private readonly files = new Map<string, string>();
  private folder: string | undefined;

  async file(hash: string): Promise<string> {
    const file = this.files.get(hash);
    if (!file) throw new Error(`The suite has no blob ${hash}.`);
    return file;
  }

  hashes(): string[] {
    return [...this.files.keys()].sort();
  }

  /** Freezes the files, and gives the tree's hash. */
  async addTree(files: Files, where: Where): Promise<string> {
    for (const [path, entry] of files) {
      if (entry.kind !== "link" || followLinks(files, path) !== undefined) continue;
      throw where.error(
        `The link ${path} points to ${entry.target}, which leaves its tree or loops. ` +
          "Put a copy in its place.",
      );
    }
    const draft = this.scratchPath();
    await packTree(files, draft).catch((fault) => Promise.reject(blame(where, fault)));
    const hash = await sha256OfStream(createReadStream(draft));
    const file = this.files.get(hash) ?? draft;
    renameSync(draft, file);
    this.files.set(hash, file);
    return hash;
  }

  /** An unused path, which is removed on closing. */
  scratchPath(): string {
    this.folder ??= mkdtempSync(join(tmpdir(), "sweepyard-suite-"));
    return join(this.folder, randomUUID());
  }

  close(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }
}
