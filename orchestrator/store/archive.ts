import { promisify } from "node:util";
import { gunzip, gunzipSync } from "node:zlib";
import { extract } from "tar-stream";

/** Above the sum of the limits that a runner keeps to. */
export const largestArchive = 768 * 1024 * 1024;

/** Below this, handing the work to another thread costs more than doing it. */
const smallArchive = 64 * 1024;

interface Entry {
  content: Buffer;
  mode: number;
  isLink: boolean;
}

/**
 * The files of a gzipped tar, by name. Nothing touches the disk, and no link is followed: as in
 * git, a link's content is its target. Names that could leave a folder are dropped.
 */
export async function unpackEntries(
  archive: Buffer,
  mostBytes = largestArchive,
): Promise<Map<string, Entry>> {
  const inflate = archive.length < smallArchive ? gunzipSync : promisify(gunzip);
  const tar = await inflate(archive, { maxOutputLength: mostBytes });
  const files = new Map<string, Entry>();
  const entries = extract();
  entries.on("entry", ({ name, type, linkname, mode = 0o644 }, content, next) => {
    const path = name.replace(/^\.\//, "");
    const isFile = (type === "file" || type === "symlink") && !/^\/|(^|\/)\.\.(\/|$)/.test(path);
    const chunks: Buffer[] = type === "symlink" ? [Buffer.from(linkname ?? "")] : [];
    content.on("data", (chunk) => chunks.push(chunk as Buffer));
    content.on("error", next);
    content.on("end", () => {
      const whole = (chunks.length === 1 && chunks[0]) || Buffer.concat(chunks);
      if (isFile) files.set(path, { content: whole, mode, isLink: type === "symlink" });
      next();
    });
  });
  return new Promise((resolve, reject) => {
    entries.on("finish", () => resolve(files));
    entries.on("error", reject);
    entries.end(tar);
  });
}

export async function unpack(archive: Buffer): Promise<Map<string, Buffer>> {
  const entries = await unpackEntries(archive);
  return new Map([...entries].map(([name, { content }]) => [name, content]));
}
