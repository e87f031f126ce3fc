import type { Readable } from "node:stream";

/** A file is opened afresh for each try, which a stream could not be. */
export type Content = string | Buffer | { file: string };

/** Objects under `/`-separated keys. A write is whole or absent, and no object is ever changed. */
export interface Store {
  /** An absolute folder, or `s3://bucket/prefix`. */
  readonly location: string;
  /** For a key that is unique to its writer, or that determines its content. */
  put(key: string, content: Content): Promise<void>;
  /** False when the key exists. Some S3 servers are slow at this, so no session waits on it. */
  create(key: string, content: string | Buffer): Promise<boolean>;
  get(key: string): Promise<Buffer | undefined>;
  /** The caller must read the stream to its end, or destroy it. */
  stream(key: string): Promise<Readable | undefined>;
  has(key: string): Promise<boolean>;
  /** Every key under a prefix that ends in `/`, sorted. */
  list(prefix: string): Promise<string[]>;
  /** The names of the folders directly under a prefix that ends in `/`, sorted. */
  folders(prefix: string): Promise<string[]>;
  close(): void;
}

export async function openStore(location: string): Promise<Store> {
  // A mistyped bucket must be refused, and not become a folder on one machine.
  if (/^(s3:|[a-z][a-z0-9+]+:\/\/)/i.test(location)) {
    const { S3Store } = await import("./s3-store.ts");
    return new S3Store(location);
  }
  const { FolderStore } = await import("./folder-store.ts");
  return new FolderStore(location);
}

export async function withStore<Result>(
  location: string,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const store = await openStore(location);
  try {
    return await use(store);
  } finally {
    store.close();
  }
}
