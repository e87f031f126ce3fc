import { randomUUID } from "node:crypto";
import { createReadStream, type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { link, mkdir, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { InputError, messageOf, ServiceError } from "../errors.ts";
import { sha256OfStream } from "./hash.ts";
import type { Content, Store } from "./store.ts";

const unfinished = ".unfinished";

function nearestThatExists(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestThatExists(dirname(path));
}

export class FolderStore implements Store {
  readonly location: string;

  constructor(folder: string) {
    this.location = resolve(folder);
    const found = nearestThatExists(this.location);
    if (!statSync(found).isDirectory()) {
      throw new InputError(`${this.location} cannot be a store's folder, as ${found} is a file.`);
    }
  }

  async put(key: string, content: Content): Promise<void> {
    await this.write(key, content, rename).catch((error) => this.fail(key, error));
  }

  create(key: string, content: string | Buffer): Promise<boolean> {
    return this.write(key, content, link).then(
      () => true,
      (error) =>
        error.syscall === "link" && error.code === "EEXIST" ? false : this.fail(key, error),
    );
  }

  /** Holds little in memory. False, with nothing stored, if the content has another hash. */
  putMatching(key: string, content: Readable, hash: string): Promise<boolean> {
    const publish = async (draft: string, path: string): Promise<boolean> => {
      const matches = (await sha256OfStream(createReadStream(draft))) === hash;
      if (matches) await rename(draft, path);
      return matches;
    };
    return this.write(key, content, publish).catch((error) => {
      content.destroy();
      return this.fail(key, error);
    });
  }

  get(key: string): Promise<Buffer | undefined> {
    return this.ifPresent(key, readFile(this.pathOf(key)));
  }

  async stream(key: string): Promise<Readable | undefined> {
    return (await this.ifPresent(key, open(this.pathOf(key))))?.createReadStream();
  }

  async has(key: string): Promise<boolean> {
    return (await this.ifPresent(key, stat(this.pathOf(key)))) !== undefined;
  }

  async list(prefix: string): Promise<string[]> {
    const entries = await this.entries(prefix, true);
    return entries
      .filter((entry) => entry.isFile() && !entry.name.endsWith(unfinished))
      .map((entry) => `${entry.parentPath.slice(this.location.length)}/${entry.name}`)
      .map((path) => path.split(/[/\\]/).filter(Boolean).join("/"))
      .sort();
  }

  async folders(prefix: string): Promise<string[]> {
    const entries = await this.entries(prefix, false);
    return entries
      .filter((entry) => entry.isDirectory())
      .map((entry) => entry.name)
      .sort();
  }

  close(): void {}

  private async write<Result>(
    key: string,
    content: Content | Readable,
    publish: (draft: string, path: string) => Promise<Result>,
  ): Promise<Result> {
    const path = this.pathOf(key);
    const draft = join(dirname(path), randomUUID() + unfinished);
    await mkdir(dirname(path), { recursive: true });
    try {
      const isFile = typeof content === "object" && "file" in content;
      await writeFile(draft, isFile ? createReadStream(content.file) : content, { flush: true });
      return await publish(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  }

  private async entries(prefix: string, recursive: boolean): Promise<Dirent[]> {
    // A sweep has a folder for each cell, and the promised form takes five times as long on those.
    const read = async (): Promise<Dirent[]> =>
      readdirSync(this.pathOf(prefix), { recursive, withFileTypes: true });
    return (await this.ifPresent(prefix, read())) ?? [];
  }

  private pathOf(key: string): string {
    if (key.split(/[/\\]/).includes("..")) this.fail(key, "a key cannot leave the store");
    return join(this.location, key);
  }

  private ifPresent<Result>(key: string, reading: Promise<Result>): Promise<Result | undefined> {
    return reading.catch((error) => (error.code === "ENOENT" ? undefined : this.fail(key, error)));
  }

  private fail(key: string, cause: unknown): never {
    throw new ServiceError(`The store ${this.location} failed on ${key}: ${messageOf(cause)}`, {
      cause,
    });
  }
}
