import { basename, relative, sep } from "node:path";
import type { SuiteFormat } from "../format.ts";
import { nativeFormat } from "../native/native.ts";
import { assemble } from "./assemble.ts";
import { evalsJson } from "./evals-json.ts";
import { Findings } from "./findings.ts";
import { requireFlagsApply } from "./flags.ts";
import { filesNamed } from "./folders.ts";
import { harbor } from "./harbor/harbor.ts";
import type { Import, Importer } from "./importer.ts";
import { neckbeard } from "./neckbeard/neckbeard.ts";
import { pluginEval } from "./plugin-eval/plugin-eval.ts";
import { skillHarness } from "./skill-harness/skill-harness.ts";

const importers: Importer[] = [pluginEval, evalsJson, skillHarness, neckbeard, harbor];

/** Suites hold other suites as fixtures, so the format that lies nearest the top is the one meant. */
function detect(path: string): [Importer, Import["files"]] | undefined {
  const markers = filesNamed(
    importers.flatMap(({ names }) => names),
    path,
  );
  const depthOf = (file: string) => relative(path, file).split(sep).length;
  const found = importers.flatMap((importer) => {
    const [first, ...rest] = markers.filter(
      (file) => importer.names.includes(basename(file)) && (importer.claims?.(file) ?? true),
    );
    if (!first) return [];
    const files: Import["files"] = [first, ...rest];
    const depth = files.reduce((least, file) => Math.min(least, depthOf(file)), Infinity);
    // Its cases lie one level below the folder where an evals.json would.
    return { importer, files, depth: importer === pluginEval ? depth - 1 : depth };
  });
  const [best] = found.sort((a, b) => a.depth - b.depth);
  return best && [best.importer, best.files];
}

const importedFormats: SuiteFormat = {
  files: importers.map(({ files }) => files).join("; "),
  ownsModels: true,
  recognises: (path) => detect(path) !== undefined,
  load(path, blobs, options) {
    const [importer, files] = detect(path) ?? [];
    if (!importer || !files) throw new Error(`${path} changed while it was being read.`);
    requireFlagsApply(options, [...importer.flags, "threshold"], importer.origin);
    return assemble(importer, { path, files, blobs, options, findings: new Findings() });
  },
};

function loadNative(...[path, blobs, options]: Parameters<SuiteFormat["load"]>) {
  requireFlagsApply(options, [], "native");
  return nativeFormat.load(path, blobs, options);
}

/** The first that recognises a path loads it. */
export const suiteFormats: readonly SuiteFormat[] = [
  { ...nativeFormat, load: loadNative },
  importedFormats,
];
