import { sha256OfStream } from "../store/hash.ts";
import type { Store } from "../store/store.ts";

export interface StoredObject {
  key: string;
  /** What another record says that it must hash to. */
  sha256?: string;
  bytes?: number;
}

/** Undefined when it is absent. */
export async function hashOfObject(store: Store, key: string): Promise<string | undefined> {
  const content = await store.stream(key);
  return content && sha256OfStream(content);
}
