import * as z from "zod";
import { InputError } from "../errors.ts";
import { sweepPrefix } from "../store/layout.ts";
import { jsonLines, readRecord, stampedName } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { isAliveHere, processName } from "../worker/process-name.ts";

/** A command's word that it spends from a sweep's budget. A second object beside it ends it. */
const claimSchema = z.object({
  format: z.literal(1),
  process: z.string(),
  /** Null when it counts the cap in its own process. */
  fleet: z.string().nullable(),
});

export interface Claimant {
  fleet: string | null;
  /** Ends the claims that are in the way. */
  force?: boolean;
}

const endKey = (key: string): string => key.replace(/\.json$/, ".ended.json");

/** Lets commands spend from one sweep at once only if they count its cap in the same Redis. */
export class Claims {
  private readonly name = `${stampedName()}.json`;
  private readonly held = new Set<string>();

  constructor(private readonly store: Store) {}

  async take(sweep: string, { fleet, force }: Claimant): Promise<void> {
    const prefix = `${sweepPrefix(sweep, "spend")}claims/`;
    const own = prefix + this.name;
    this.held.add(own);
    // Of two commands that each write and then list, at least one sees the other. That needs no
    // conditional write, which some S3 servers ignore.
    await this.store.put(own, jsonLines([{ format: 1, process: processName, fleet }]));
    const keys = new Set(await this.store.list(prefix));
    for (const key of keys) {
      if (key === own || key.endsWith(".ended.json") || keys.has(endKey(key))) continue;
      const other = await readRecord(this.store, key, claimSchema);
      if (!other || (fleet !== null && other.fleet === fleet)) continue;
      if (!force && isAliveHere(other.process) !== false) {
        throw new InputError(
          `Process ${other.process} may be spending from ${sweep}, and two would each count its ` +
            "cap alone. Let that end first. If you know that it has stopped, add --force.",
        );
      }
      await this.end(key);
    }
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.held].map((key) => this.end(key)));
  }

  private end(key: string): Promise<void> {
    return this.store.put(endKey(key), jsonLines([{ format: 1 }]));
  }
}
