import type { PicomatchOptions } from "picomatch";
import { globSchema, timedGlob } from "../../graders/globs.ts";
import { blame, type Where } from "./where.ts";

/** A glob that picks cases. One that is empty, too long or too slow is the fault of `where`. */
export function globAt(
  where: Where,
  glob: string,
  options?: PicomatchOptions,
): (name: string) => boolean {
  const [fault] = globSchema.safeParse(glob).error?.issues ?? [];
  if (fault) throw where.error(`${fault.message}.`);
  const matches = timedGlob(glob, options);
  return (name) => {
    try {
      return matches(name);
    } catch (cause) {
      throw blame(where, cause);
    }
  };
}
