import { isAbsolute, relative, sep } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { InputError, messageOf, SweepyardError } from "../errors.ts";

/** Where the user wrote something, so that an error can point there. */
export interface Where {
  /** The folder that a path written there is relative to. */
  readonly folder: string;
  error(message: string): InputError;
}

/** For what has no line: a whole file, or a flag. */
export function whereIs(label: string, folder = process.cwd()): Where {
  return { folder, error: (message) => new InputError(`${label}: ${message}`) };
}

/** Blames `where` for a fault that the system reports, such as a file that cannot be opened. */
export function blame(where: Where, fault: unknown): SweepyardError {
  return fault instanceof SweepyardError ? fault : where.error(messageOf(fault));
}

export function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** A path as the user would type it. */
export function shown(path: string): string {
  return contains(process.cwd(), path) ? relative(process.cwd(), path) || "." : path;
}

/** The sentence that follows "there is no such name". */
export function suggestion(name: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  if (names.length === 0) return "There are none.";
  const typed = name.slice(0, 200).toLowerCase();
  const lowered = names.map((candidate) => candidate.toLowerCase());
  const nearest = closest(typed, lowered);
  if (distance(typed, nearest) <= Math.max(2, typed.length / 3)) {
    return `Did you mean "${names[lowered.indexOf(nearest)]}"?`;
  }
  return `Choose from: ${names.slice(0, 30).join(", ")}${names.length > 30 ? ", …" : "."}`;
}
