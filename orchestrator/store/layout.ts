import { InputError } from "../errors.ts";

export const sweepsPrefix = "sweeps/";

export function blobKey(hash: string): string {
  return `blobs/${hash}`;
}

type SweepFolder =
  | "states"
  | "runners"
  | "preparations"
  | "started"
  | "evidence"
  | "receipts"
  | "index"
  | "spend"
  | "gradings"
  | "verdicts";

export function isSweepId(id: string): boolean {
  return /^[A-Za-z0-9][\w.-]{0,119}$/.test(id);
}

export function sweepPrefix(id: string, folder?: SweepFolder): string {
  if (!isSweepId(id)) {
    throw new InputError(
      `${JSON.stringify(id)} cannot be a sweep's id. ` +
        "Use up to 120 letters, digits, dots, dashes and underscores.",
    );
  }
  return `${sweepsPrefix}${id}/${folder ? `${folder}/` : ""}`;
}

export function planKey(id: string): string {
  return `${sweepPrefix(id)}plan.json`;
}

/** A part of a key that is there for people to read. It identifies nothing. */
export function slug(name: string): string {
  const letters = name.normalize("NFKD").replace(/\p{M}/gu, "");
  return (
    letters
      .replace(/[^A-Za-z0-9]+/g, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 48) || "x"
  );
}
