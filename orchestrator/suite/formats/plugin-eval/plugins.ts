import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { Guidance } from "../../../../runner-image/protocol/request.ts";
import type { Freezer } from "../../freezer.ts";
import { freezePlugin, pluginManifest, textIn } from "../../skills.ts";
import { shown, type Where } from "../../where.ts";
import { parseYaml } from "../../yaml.ts";
import { nearestFolder } from "../folders.ts";

/** The original takes a folder with any of these for a plugin. */
export const pluginMarks = [pluginManifest, "plugin.json", "SKILL.md"];
const componentFolders = ["skills", "commands", "agents", "hooks"];

const serversSchema = z.record(z.string(), z.unknown());
const manifestSchema = z.object({
  version: z.string().optional(),
  mcpServers: z
    .union([z.string(), serversSchema, z.array(z.union([z.string(), serversSchema]))])
    .default([]),
});

export interface TestedPlugin {
  name: string;
  version?: string;
  path: string;
  guidance: Pick<Guidance, "plugins" | "skills">;
  /** The MCP servers that it declares. */
  servers: string[];
}

/** A server's name as it is spelt in its tools' names, and in its folder of mocks. */
export const asInToolNames = (name: string): string => name.replace(/[^\w-]/g, "_");

function hasAny(folder: string, names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** The real path of a plugin that a case names: in the suite, or marked as one in its repository. */
export function pluginFolder(written: string, where: Where, { confinement }: Freezer): string {
  const folder = nearestFolder(confinement.folder, [".git"])
    ? confinement.guidanceFolder(where, written)
    : confinement.path(where, written, "folder");
  if (hasAny(folder, pluginMarks)) return folder;
  if (hasAny(folder, componentFolders)) return confinement.path(where, written, "folder");
  throw where.error(`The plugin is missing: there is no ${shown(join(folder, pluginManifest))}.`);
}

export async function readPlugin(
  path: string,
  where: Where,
  freezer: Freezer,
): Promise<TestedPlugin> {
  if (hasAny(path, ["SKILL.md"]) && !hasAny(path, [pluginManifest, "plugin.json"])) {
    const skills = await freezer.skills(where, path, "home");
    return { name: basename(path), path, guidance: { plugins: [], skills }, servers: [] };
  }
  const files = freezer.published(where, path);
  const plugin = await freezePlugin(files, path, freezer.blobs);

  const read = (name: string) => parseYaml(textIn(files, name, path) ?? "{}", join(path, name));
  const { version, mcpServers } = read(pluginManifest).parse(manifestSchema);
  const servers = [".mcp.json", mcpServers].flat().flatMap((given) => {
    const config = typeof given === "string" ? read(given).parse(serversSchema) : given;
    return Object.keys(Object(config.mcpServers ?? config)).map(asInToolNames);
  });
  return { name: plugin.name, version, path, guidance: { plugins: [plugin], skills: [] }, servers };
}
