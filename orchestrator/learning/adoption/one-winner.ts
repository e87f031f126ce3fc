import { InputError } from "../../errors.ts";
import { countOf } from "../../stats/lists.ts";
import { stampedName } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";

const rounds = 3;
const racers = Array.from({ length: 8 }, (_, place) => `writer ${place}`);

async function keepsOneWinner(store: Store): Promise<boolean> {
  const key = `learning/probes/${stampedName()}`;
  const won = await Promise.all(racers.map((racer) => store.create(key, racer)));
  if (countOf(won, Boolean) !== 1 || (await store.create(key, "late"))) return false;
  return (await store.get(key))?.toString() === racers[won.indexOf(true)];
}

/** Some S3 servers ignore `If-None-Match`, and some check it apart from the write. */
export async function requireOneWinner(store: Store): Promise<void> {
  for (let round = 0; round < rounds; round++) {
    if (await keepsOneWinner(store)) continue;
    throw new InputError(
      `${store.location} does not let exactly one of several writers create a key, so two ` +
        "activations could both win. Keep revisions in a folder, or on a server that honours " +
        "If-None-Match.",
    );
  }
}
