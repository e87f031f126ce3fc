import { createReadStream } from "node:fs";
import { copyFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import * as z from "zod";
import { hashSchema } from "../../../runner-image/protocol/request.ts";
import { InputError, messageOf } from "../../errors.ts";
import { sumOf } from "../../stats/lists.ts";
import { hashOf, sha256OfStream } from "../../store/hash.ts";
import { linesOf } from "./lines.ts";
import { holdsSecret } from "./secrets.ts";

const limits = {
  files: 2000,
  bytes: 4 * 1024 ** 3,
  lines: { session: 1_000_000, attachment: 10_000_000 },
};

export const sourceSchema = z.object({
  name: z.string(),
  role: z.enum(["session", "child", "attachment"]),
  sha256: hashSchema,
  bytes: z.number(),
  lines: z.number(),
  /** The lines that seem to hold a key or a token. */
  secretLines: z.array(z.number()),
});
export type Source = z.infer<typeof sourceSchema>;

/** With the path of a copy that nothing else writes to. */
export type LocalSource = Source & { file: string };

export interface Selection {
  session: string;
  children: string[];
  attachments: string[];
}

async function sizeOf(path: string): Promise<number> {
  const found = await stat(path).catch((cause) => {
    throw new InputError(`Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  });
  if (!found.isFile()) throw new InputError(`${path} is not a file.`);
  return found.size;
}

async function pathsOf(selection: Selection): Promise<Map<string, Source["role"]>> {
  // Claude Code keeps a session's subagents in a folder of the session's name.
  const cwd = join(selection.session.replace(/\.jsonl$/, ""), "subagents");
  const subagents = await glob("**/agent-*.jsonl", { cwd, absolute: true });
  const named = {
    session: [selection.session],
    child: [...selection.children, ...subagents.sort()],
    attachment: selection.attachments,
  };
  const roles = new Map<string, Source["role"]>();
  for (const role of sourceSchema.shape.role.options) {
    for (const path of named[role]) if (!roles.has(resolve(path))) roles.set(resolve(path), role);
  }
  if (roles.size > limits.files)
    throw new InputError(`An import takes ${limits.files} files at most.`);
  const sizes = await Promise.all([...roles.keys()].map(sizeOf));
  if (sumOf(sizes, (size) => size) <= limits.bytes) return roles;
  throw new InputError(`An import takes ${limits.bytes / 1024 ** 3} GiB at most.`);
}

/** A live session's file grows, so all that follows is done on copies in `folder`. */
export async function copySources(selection: Selection, folder: string): Promise<LocalSource[]> {
  const sources: LocalSource[] = [];
  const lines = { session: 0, attachment: 0 };
  for (const [path, role] of await pathsOf(selection)) {
    const file = join(folder, String(sources.length));
    await copyFile(path, file).catch((cause) => {
      throw new InputError(`Cannot read ${path}: ${messageOf(cause)}.`, { cause });
    });
    const [sha256, bytes] = [await sha256OfStream(createReadStream(file)), await sizeOf(file)];
    const source = { name: basename(path), role, sha256, bytes, file, lines: 0 };
    const kind = role === "attachment" ? role : "session";
    const secretLines: number[] = [];
    for await (const { number, text } of linesOf(file)) {
      source.lines = number;
      if (++lines[kind] > limits.lines[kind]) {
        throw new InputError(
          `With ${path}, the ${kind}s pass the limit of ${limits.lines[kind]} lines.`,
        );
      }
      if (holdsSecret(text)) secretLines.push(number);
    }
    sources.push({ ...source, secretLines });
  }
  return sources;
}

/** It covers every selected byte, and each file's role and place. */
export function digestOf(sources: readonly Source[]): string {
  return hashOf(sources.map(({ role, sha256 }) => [role, sha256]));
}
