import picomatch from "picomatch";
import * as z from "zod";
import { inTime } from "./deadline.ts";
import { memoized } from "./memoized.ts";

export const globSchema = z.string().max(1000).regex(/[^!]/, "A glob cannot be empty");

/** One glob or a list. */
export const globsSchema = z
  .union([globSchema, z.array(globSchema).min(1)])
  .transform((one) => [one].flat());

/** An upper bound. Parentheses and `+` can repeat a group, and each run of stars can backtrack. */
function mostSteps(glob: string): (path: string) => number {
  if (/[()+]/.test(glob)) return () => Number.POSITIVE_INFINITY;
  const count = (syntax: RegExp): number => glob.match(syntax)?.length ?? 0;
  const [stars, choices] = [count(/\*+/g), (count(/[,|]/g) + 1) ** count(/[{|]/g)];
  return (path) => (path.length + 1) ** stars * choices * glob.length;
}

/** A glob becomes a regular expression, so it gets a pattern's time limit. */
export function timedGlob(
  glob: string,
  options?: picomatch.PicomatchOptions,
): (path: string) => boolean {
  const [matches, stepsOn] = [picomatch(glob, options), mostSteps(glob)];
  return (path) => inTime({ name: `The glob ${glob}`, steps: stepsOn(path) }, () => matches(path));
}

const matcherOf = memoized((globs: readonly string[]) => {
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const isWanted = compile(wanted.length > 0 ? wanted : ["**"]);
  const isLeftOut = compile(globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])));
  return (path: string) => isWanted(path) && !isLeftOut(path);
});

/** A folder stands for all under it, and `!glob` leaves paths out. No globs match every path. */
export function globMatcher(globs: readonly string[] | undefined): (path: string) => boolean {
  return globs ? matcherOf(globs) : () => true;
}

function compile(globs: string[]): (path: string) => boolean {
  const bare = globs.map((glob) => glob.replace(/(.)\/$/, "$1"));
  const folders = bare.flatMap((glob) => (picomatch.scan(glob).isGlob ? [] : `${glob}/**`));
  // `s` lets a wildcard match a line break in a file's name.
  const matchers = [...bare, ...folders].map((glob) => timedGlob(glob, { dot: true, flags: "s" }));
  return (path) => matchers.some((matches) => matches(path));
}
