import {
  chmodSync,
  closeSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, normalize } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { readStart } from "./snapshot.ts";

/** Where an entry of a tree goes. Undefined leaves it out. */
export type Rename = (name: string) => string | undefined;

const kindOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Writes below one root, and never through a link: whatever is in the way is replaced. */
export class Folder {
  constructor(
    readonly path: string,
    private readonly owner?: { uid: number; gid: number },
  ) {
    mkdirSync(path, { recursive: true });
    this.own("");
  }

  own(path: string): void {
    if (this.owner) lchownSync(join(this.path, path), this.owner.uid, this.owner.gid);
  }

  read(path: string): string | undefined {
    return readStart(join(this.path, path), 16 * 1024 * 1024)?.toString();
  }

  write(path: string, content: string): void {
    writeFileSync(this.clear(path, new Set()), content, { flag: "wx" });
    this.own(path);
  }

  remove(path: string): void {
    const parts = inside(path).split("/");
    const parents = parts.slice(1).map((_, index) => join(this.path, ...parts.slice(0, index + 1)));
    if (!parents.every((parent) => kindOf(parent)?.isDirectory())) return;
    rmSync(join(this.path, path), { recursive: true, force: true });
  }

  /** Unpacks a gzipped tar, and gives the paths of its files and links. */
  async unpack(source: Readable, rename: Rename = (name) => name): Promise<string[]> {
    const tar = extract();
    const folders = new Set<string>();
    const paths: string[] = [];
    const write = async () => {
      for await (const entry of tar) {
        const { name, type, mode = 0o644, linkname } = entry.header;
        const renamed = rename(inside(name));
        const path = renamed === undefined ? "." : inside(renamed);
        if (path !== "." && type === "file") {
          const file = this.clear(path, folders);
          const descriptor = openSync(file, "wx", mode & 0o777);
          for await (const chunk of entry) writeFileSync(descriptor, chunk as Buffer);
          closeSync(descriptor);
          if (mode & 0o022) chmodSync(file, mode & 0o777);
        } else if (path !== "." && type === "symlink" && linkname) {
          symlinkSync(linkname, this.clear(path, folders));
        } else {
          if (type === "directory") this.makeFolder(path, folders);
          entry.resume();
          continue;
        }
        this.own(path);
        paths.push(path);
      }
    };
    await Promise.all([pipeline(source, createGunzip({ chunkSize: 256 * 1024 }), tar), write()]);
    return paths;
  }

  /** Makes way for a new file, and gives its full path. `folders` are those known to be real. */
  private clear(path: string, folders: Set<string>): string {
    this.makeFolder(dirname(inside(path)), folders);
    const file = join(this.path, path);
    const existing = kindOf(file);
    if (existing) rmSync(file, { recursive: true });
    if (existing?.isDirectory()) folders.clear();
    return file;
  }

  private makeFolder(path: string, folders: Set<string>): void {
    if (path === "." || folders.has(path)) return;
    this.makeFolder(dirname(path), folders);
    const folder = join(this.path, path);
    const existing = kindOf(folder);
    if (!existing?.isDirectory()) {
      if (existing) rmSync(folder);
      mkdirSync(folder);
      this.own(path);
    }
    folders.add(path);
  }
}

function inside(path: string): string {
  const plain = normalize(path).replace(/(.)\/$/, "$1");
  if (/^(\/|\.\.(\/|$))/.test(plain)) throw new Error(`${path} is outside its folder.`);
  return plain;
}
