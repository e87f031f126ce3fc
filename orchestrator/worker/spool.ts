import { mkdir, readdir, readFile, rename, rm, unlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { sha256 } from "../store/hash.ts";
import { parseRecord } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { isAliveHere, processName } from "./process-name.ts";

const parcelSchema = z.object({
  id: z.string(),
  /** Null when the attempt left no evidence. */
  evidenceKey: z.string().nullable(),
  recordKey: z.string(),
  record: z.string(),
});

/** A finished attempt on its way to the store. */
export type Parcel = z.infer<typeof parcelSchema>;

export function defaultSpoolFolder(): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
  return join(state, "sweepyard", "spool");
}

/** Keeps each finished attempt on the worker's disk until the store has it. */
export class Spool {
  private constructor(
    private readonly store: Store,
    private readonly folder: string,
  ) {}

  static async open(store: Store, root: string): Promise<Spool> {
    const folder = join(root, sha256(store.location).slice(0, 16));
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new Spool(store, folder);
  }

  evidenceFile(id: string): string {
    return join(this.folder, `${id}@${encodeURIComponent(processName)}.tar.gz`);
  }

  /** From here on, the attempt outlives this process. */
  async keep(parcel: Parcel): Promise<string> {
    const file = this.evidenceFile(parcel.id).replace(/\.tar\.gz$/, ".json");
    await writeFile(`${file}.draft`, JSON.stringify(parcel));
    await rename(`${file}.draft`, file);
    return file;
  }

  /** Workers in containers share a spool and cannot tell who is alive, so another may send it first. */
  send(file: string): Promise<void> {
    return this.upload(file).catch(unlessSentByAnother);
  }

  /** The evidence goes first, so that no receipt ever points at nothing. */
  private async upload(file: string): Promise<void> {
    const parcel = parseRecord(file, await readFile(file, "utf8"), parcelSchema);
    const evidence = file.replace(/\.json$/, ".tar.gz");
    if (parcel.evidenceKey) await this.store.put(parcel.evidenceKey, { file: evidence });
    await this.store.put(parcel.recordKey, parcel.record);
    await unlink(file);
    await unlink(evidence);
  }

  /** Sends what stopped workers left behind, and counts it. */
  async sendLeftovers(): Promise<number> {
    const names = await readdir(this.folder);
    let sent = 0;
    for (const name of names) {
      const [, stem, owner = "", ending] = /^(.*@(.*))\.(json|tar\.gz)$/.exec(name) ?? [];
      const alive = isAliveHere(decodeURIComponent(owner));
      if (!stem || alive) continue;
      if (ending === "json") {
        await this.send(join(this.folder, name));
        sent++;
      } else if (alive === false && !names.includes(`${stem}.json`)) {
        await rm(join(this.folder, name), { force: true });
      }
    }
    return sent;
  }
}

function unlessSentByAnother(error: NodeJS.ErrnoException): void {
  const { code } = (error.cause ?? error) as NodeJS.ErrnoException;
  if (code !== "ENOENT") throw error;
}
