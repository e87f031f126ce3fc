import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { Provider } from "../../runner-image/protocol/request.ts";
import { shellWord } from "../../runner-image/protocol/shell-word.ts";
import { InputError, messageOf } from "../errors.ts";
import { endpointFor } from "../gateway/endpoint.ts";
import { packageRoot } from "../package-root.ts";
import { caseFileSchema, historyFileSchema } from "../suite/native/case-file.ts";
import { sweepFileSchema } from "../suite/native/sweep-file.ts";
import { tell } from "../terminal.ts";

const starter = join(packageRoot, "orchestrator/setup/starter");

const schemas = { sweep: sweepFileSchema, case: caseFileSchema, history: historyFileSchema };

/** The models that the starter's sweep.yaml lists, commented out. */
type StarterModel = "sonnet" | "gpt" | "dry";

export function init(folder: string): void {
  const model = reachableModel();
  writeAll(folder, starterFiles(model));
  tell(`Wrote a suite in ${folder}, with two cases and two arms.`);
  tell(
    model === "dry"
      ? "No provider's key is usable, so it plays scripts. For a real model, edit sweep.yaml."
      : `It runs the model "${model}", under the cap in sweep.yaml. --rehearse costs nothing.`,
  );
  const run = `sweepyard run ${shellWord(folder)}`;
  tell(`Next: sweepyard image build && ${run}${model === "dry" ? "" : " --rehearse"}`);
  if (model === "dry") tell(`With no Docker, and no isolation: ${run} --sandbox process`);
}

function reachableModel(): StarterModel {
  const hasKey = (provider: Provider) => typeof endpointFor({}, provider, process.env) !== "string";
  if (hasKey("anthropic")) return "sonnet";
  return hasKey("openai") ? "gpt" : "dry";
}

/** Writes nothing if any path is taken. */
function writeAll(folder: string, files: Map<string, string>): void {
  const taken = [...files.keys()].map((path) => join(folder, path)).find(existsSync);
  if (taken) throw new InputError(`${taken} exists. Give \`init\` a new folder.`);
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text, { flag: "wx" });
    }
  } catch (cause) {
    throw new InputError(`Cannot write a suite in ${folder}: ${messageOf(cause)}.`, { cause });
  }
}

function starterFiles(model: StarterModel): Map<string, string> {
  const files = new Map<string, string>();
  for (const path of readdirSync(starter, { recursive: true, encoding: "utf8" }).sort()) {
    if (statSync(join(starter, path)).isDirectory()) continue;
    const text = readFileSync(join(starter, path), "utf8");
    files.set(path, path === "sweep.yaml" ? text.replace(`# ${model}:`, `${model}:`) : text);
  }
  for (const [name, schema] of Object.entries(schemas)) {
    // Draft 7 is the one that every editor's YAML support reads.
    const json = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
    files.set(`schemas/${name}.json`, `${JSON.stringify(json, undefined, 2)}\n`);
  }
  return files;
}
