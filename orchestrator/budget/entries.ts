import * as z from "zod";
import { jsonLines } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { type Amount, measures } from "./amount.ts";

const stateSchema = z.enum(["open", "finished", "cut"]);

/** What one session has taken from one budget. Its key holds all of it, so a listing reads it. */
export interface Entry {
  id: string;
  /** A session's entry with the highest number replaces its others. */
  number: number;
  /** `cut` ended early, so it says little of what a session costs. */
  state: z.infer<typeof stateSchema>;
  /** The matched block, for an agent's session. */
  block: string | undefined;
  spent: Amount;
  unknownCalls: number;
  /** While open, the most that it may spend before its next entry. After, the most it held. */
  ceiling: Amount;
}

const keyPattern =
  /\/([^/]+)_(\d+)_(open|finished|cut)_([\d-]+|none)_(\d+-\d+-\d+)_(\d+)_(\d+-\d+-\d+)\.json$/;

function amountText(amount: Amount): string {
  return measures.map((measure) => amount[measure]).join("-");
}

function amountIn(text = ""): Amount {
  const [micros = 0, calls = 0, tokens = 0] = text.split("-").map(Number);
  return { micros, calls, tokens };
}

export function writeEntry(store: Store, prefix: string, entry: Entry): Promise<void> {
  const { id, number, state, block = "none", spent, unknownCalls, ceiling } = entry;
  const parts = [id, number, state, block, amountText(spent), unknownCalls, amountText(ceiling)];
  return store.put(`${prefix}${parts.join("_")}.json`, jsonLines([{ format: 1, ...entry }]));
}

/** The latest entry of each session. */
export async function listEntries(store: Store, prefix: string): Promise<Entry[]> {
  const latest = new Map<string, Entry>();
  for (const key of await store.list(prefix)) {
    const [, id, number, state, block, spent, unknownCalls, ceiling] = keyPattern.exec(key) ?? [];
    if (!id || Number(number) < (latest.get(id)?.number ?? 0)) continue;
    latest.set(id, {
      id,
      number: Number(number),
      state: stateSchema.parse(state),
      block: block === "none" ? undefined : block,
      spent: amountIn(spent),
      unknownCalls: Number(unknownCalls),
      ceiling: amountIn(ceiling),
    });
  }
  return [...latest.values()];
}
