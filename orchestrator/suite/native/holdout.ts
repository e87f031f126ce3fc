import { createWriteStream, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import pMap from "p-map";
import { hashOf, sha256OfStream } from "../../store/hash.ts";
import { storeConcurrency } from "../../store/records.ts";
import { withStore } from "../../store/store.ts";
import { Confinement, locate } from "../confinement.ts";
import { chunksOf, type Files, innerPath, listFolder, parentsOf } from "../files.ts";
import { Freezer } from "../freezer.ts";
import type { FrozenBlobs } from "../frozen-blobs.ts";
import { limits } from "../limits.ts";
import { type Where, whereIs } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";
import { seenAlready } from "./case-file.ts";
import { type CaseDraft, readCase } from "./cases.ts";
import type { SweepFile } from "./sweep-file.ts";

async function download(location: string, folder: string, where: Where): Promise<string> {
  mkdirSync(folder);
  await withStore(location, async (store) => {
    const keys = (await store.list("")).filter((key) => key && !key.endsWith("/"));
    if (keys.length > limits.treeFiles) {
      throw where.error(`${location} has more than ${limits.treeFiles} files.`);
    }
    const save = async (key: string) => {
      const file = join(folder, innerPath(key, where));
      mkdirSync(dirname(file), { recursive: true });
      await pipeline((await store.stream(key)) ?? Readable.from([]), createWriteStream(file));
    };
    await pMap(keys, save, { concurrency: storeConcurrency });
  });
  return folder;
}

/** Of paths and contents alone, so that a folder and its copy in a bucket agree. */
async function hashOfFiles(files: Files): Promise<string> {
  const listing: Record<string, string> = {};
  for (const [path, entry] of files) {
    const key = `/${path.normalize()}`;
    if (entry.kind === "link") listing[key] = `link to ${entry.target}`;
    if (entry.kind === "file") listing[key] = await sha256OfStream(Readable.from(chunksOf(entry)));
  }
  return hashOf(listing);
}

/** The private cases. Their place is not confined: nothing there is used unless its hash matches. */
export async function readHoldout(
  { from, sha256 }: NonNullable<SweepFile["holdout"]>,
  place: YamlPlace,
  blobs: FrozenBlobs,
  flag: string | undefined,
): Promise<CaseDraft[]> {
  const location = flag ?? from;
  if (!location) {
    throw place.error("Say where the private cases are with --holdout, or use --split public.");
  }
  const where = flag ? whereIs("--holdout") : place.at("from");
  const copy = /^s3:\/\//i.test(location) && (await download(location, blobs.scratchPath(), where));
  const folder = locate(where, copy || location, "folder");
  const files = listFolder(folder, where, (path, isFolder) => {
    if (!isFolder || !existsSync(join(folder, path, ".git"))) return false;
    throw where.error(`The hash cannot cover ${path}/.git. Put a git bundle in its place.`);
  });
  const paths = [...files.keys()].filter((path) => basename(path) === "case.yaml");
  if (paths.length === 0) throw where.error(`${location} holds no case.yaml.`);

  const actual = await hashOfFiles(files);
  if (actual !== sha256) {
    const cause = sha256 ? "have changed since they were pinned" : "are not pinned";
    const advice = `To accept them as they are, write sha256: ${actual}`;
    throw place.at("sha256").error(`The private cases in ${location} ${cause}. ${advice}`);
  }
  const freezer = new Freezer(new Confinement(folder), blobs);
  return outermost(paths).map((path) => {
    const draft = readCase(join(folder, path), where, freezer);
    if (draft.file.promotedFrom) throw draft.place.at("promotedFrom").error(`${seenAlready}.`);
    return { ...draft, split: "holdout" };
  });
}

/** A case.yaml inside another case's folder is part of that case's files. */
function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  return paths.filter(
    (path) => !parentsOf(dirname(path)).some((parent) => all.has(`${parent}/case.yaml`)),
  );
}
