import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import pMap from "p-map";
import { listBuildContext } from "./build-context.ts";
import type { Confinement } from "./confinement.ts";
import { type Entry, type Files, ignoreRules, listFolder, withUnixScripts } from "./files.ts";
import { type BuiltFixture, buildFixture } from "./fixture/fixture.ts";
import type { FixtureRecipe } from "./fixture/recipe.ts";
import type { FrozenBlobs } from "./frozen-blobs.ts";
import { freezePlugin, freezeSkill, type Plugin, pluginManifest, type Skill } from "./skills.ts";
import { readText } from "./text.ts";
import { shown, type Where } from "./where.ts";
import { readYaml, type YamlPlace } from "./yaml.ts";

function remembered<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/**
 * Reads and freezes what a suite names, each distinct thing once. Every `written` path is relative
 * to `where`, and is confined to the suite.
 */
export class Freezer {
  private readonly secretsByFolder = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();
  private readonly trees = new Map<string, Promise<string>>();
  private readonly fixtures = new Map<string, Promise<BuiltFixture>>();

  constructor(
    readonly confinement: Confinement,
    readonly blobs: FrozenBlobs,
    /** Real paths that hold checks or scripts, and so must never reach an agent. */
    readonly secrets = new Set([confinement.folder]),
  ) {}

  text(where: Where, written: string): string {
    const path = this.confinement.path(where, written, "file");
    return remembered(this.texts, path, () => readText(path));
  }

  yaml(where: Where, written: string): YamlPlace {
    return readYaml(this.confinement.path(where, written, "file"));
  }

  /** Relative to the folder. Every secret must be known before the first call. */
  secretsIn(folder: string): string[] {
    const prefix = join(folder, "/");
    return remembered(this.secretsByFolder, folder, () =>
      [...this.secrets].flatMap((path) =>
        path.startsWith(prefix) ? path.slice(prefix.length) : [],
      ),
    );
  }

  /** The real path of a folder whose whole content an agent will see. */
  visibleFolder(where: Where, written: string): string {
    const folder = this.confinement.path(where, written, "folder");
    if (!this.secrets.has(folder) && this.secretsIn(folder).length === 0) return folder;
    throw where.error(
      `${shown(folder)} holds a case, so the agent would see its checks. Use a folder of its own.`,
    );
  }

  /** The hash of a folder's tree. A single file makes a tree that holds it by its base name. */
  tree(where: Where, written: string): Promise<string> {
    const path = this.confinement.path(where, written, "any");
    return remembered(this.trees, path, () => {
      const files = lstatSync(path).isDirectory()
        ? listFolder(path, where)
        : listFolder(dirname(path), where, (name) => name !== basename(path));
      return this.blobs.addTree(withUnixScripts(files), where);
    });
  }

  /** The hash of a folder with a Dockerfile, as `docker build` would send it. */
  buildContext(where: Where, written: string): Promise<string> {
    const folder = this.visibleFolder(where, written);
    return remembered(this.trees, `build:${folder}`, () =>
      this.blobs.addTree(withUnixScripts(listBuildContext(folder, where, this.confinement)), where),
    );
  }

  fixture(recipe: FixtureRecipe): Promise<BuiltFixture> {
    const key = JSON.stringify(recipe, (name, value) =>
      name === "where" && typeof value === "object" ? undefined : value,
    );
    return remembered(this.fixtures, key, () => buildFixture(recipe, this.blobs));
  }

  /** One skill's folder, or a folder of skills. */
  async skills(where: Where, written: string, scope: Skill["scope"]): Promise<Skill[]> {
    const folder = this.confinement.guidanceFolder(where, written);
    const isSkill = (path: string) => existsSync(join(path, "SKILL.md"));
    const children = readdirSync(folder).map((name) => join(folder, name));
    const folders = (isSkill(folder) ? [folder] : children.filter(isSkill)).sort();
    if (folders.length === 0) {
      throw where.error(`${shown(folder)} has no SKILL.md, and nor has any folder in it.`);
    }
    const skills: Skill[] = [];
    for (const path of folders) {
      const files = this.published(where, this.confinement.guidanceFolder(where, path));
      skills.push(await freezeSkill(files, labelOf(path), scope, this.blobs));
    }
    return skills;
  }

  plugin(where: Where, written: string): Promise<Plugin> {
    const folder = this.confinement.guidanceFolder(where, written);
    if (!existsSync(join(folder, pluginManifest))) {
      throw where.error(`${shown(folder)} is not a plugin: it has no ${pluginManifest}.`);
    }
    return freezePlugin(this.published(where, folder), labelOf(folder), this.blobs);
  }

  /** A skill or plugin as its users would get it: no ignored file, no store and no case. */
  published(where: Where, folder: string): Files {
    const isIgnored = ignoreRules((path): Entry | undefined => {
      const source = join(folder, path);
      const stats = lstatSync(source, { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      return { kind: "file", executable: false, size: stats.size, source };
    });
    const isLeftOut = (path: string, isFolder: boolean) =>
      [".sweepyard", ".env"].includes(basename(path)) ||
      this.secrets.has(join(folder, path)) ||
      isIgnored(isFolder ? `${path}/` : path);
    return withUnixScripts(listFolder(folder, where, isLeftOut));
  }
}

/** The label's last part is the default name, which `.` could not give. */
function labelOf(folder: string): string {
  return shown(folder) === "." ? folder : shown(folder);
}

/**
 * Freezes a few at a time. After a fault it lets those under way end, as they are writing in a
 * folder that is about to go, and then throws the earliest item's.
 */
export async function freezeEach<Item, Result>(
  items: readonly Item[],
  freeze: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const started: Promise<Result>[] = [];
  const start = (item: Item): Promise<Result> => {
    const result = freeze(item);
    started.push(result);
    return result;
  };
  try {
    return await pMap(items, start, { concurrency: 4 });
  } catch (fault) {
    const outcomes = await Promise.allSettled(started);
    throw outcomes.find((outcome) => outcome.status === "rejected")?.reason ?? fault;
  }
}
