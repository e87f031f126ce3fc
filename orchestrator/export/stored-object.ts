import { sha256, sha256OfStream } from "../store/hash.ts";
import type { Store } from "../store/store.ts";

export interface StoredObject {
  key: string;
  /** What another record says that it must hash to. */
  sha256?: string;
  bytes?: number;
}

const largestHeldObject = 4 * 1024 * 1024;

/** Such an object is quicker read whole, and any other is streamed. */
export function isKnownSmall({ bytes = Infinity }: StoredObject): boolean {
  return bytes <= largestHeldObject;
}

/** Undefined when it is absent. */
export async function hashOfObject(
  store: Store,
  object: StoredObject,
): Promise<string | undefined> {
  if (isKnownSmall(object)) {
    const whole = await store.get(object.key);
    return whole && sha256(whole);
  }
  const content = await store.stream(object.key);
  return content && sha256OfStream(content);
}
