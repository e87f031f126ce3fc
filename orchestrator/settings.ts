export const defaultStore = ".sweepyard";

export const sandboxKinds = ["docker", "process"] as const;
export type SandboxKind = (typeof sandboxKinds)[number];

export interface StoreOptions {
  store: string;
}

export interface RedisOptions {
  redis?: string;
}

export interface SandboxOptions {
  sandbox: SandboxKind;
  image?: string;
}
