import picomatch from "picomatch";
import * as z from "zod";

const glob = z.string().min(1);

/** One glob or a list. */
export const globsSchema = z.union([glob, z.array(glob).min(1)]).transform((one) => [one].flat());

const compiled = new WeakMap<readonly string[], (path: string) => boolean>();

/** A folder stands for all under it, and `!glob` leaves paths out. No globs match every path. */
export function globMatcher(globs: readonly string[] | undefined): (path: string) => boolean {
  if (!globs) return () => true;
  let matcher = compiled.get(globs);
  if (!matcher) {
    const wanted = globs.filter((glob) => !glob.startsWith("!"));
    const isWanted = compile(wanted.length > 0 ? wanted : ["**"]);
    const isLeftOut = compile(globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])));
    matcher = (path) => isWanted(path) && !isLeftOut(path);
    compiled.set(globs, matcher);
  }
  return matcher;
}

function compile(globs: string[]): (path: string) => boolean {
  const bare = globs.map((glob) => glob.replace(/(.)\/$/, "$1"));
  const folders = bare.flatMap((glob) => (picomatch.scan(glob).isGlob ? [] : `${glob}/**`));
  // `s` lets a wildcard match a line break in a file's name.
  return picomatch([...bare, ...folders], { dot: true, flags: "s" });
}
