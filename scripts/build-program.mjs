// Compiling a command's modules took longer than most commands' own work. So the CLI and the
// library are split into chunks, which orchestrator/load-chunk.ts loads with their bytecode.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build, transform } from "esbuild";

/** These load files of their own at run time. All are CommonJS, as a chunk's `require` needs. */
const external = ["bullmq", "dockerode", "ioredis", "prom-client"];

const forNode = { platform: "node", target: "node20.19" };

/** Only ES modules can be split, and only a script takes bytecode. */
async function asScript({ path, text }) {
  const { code } = await transform(text, {
    ...forNode,
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "chunkUrl" },
    banner: '(function (module, require, chunkUrl) {\n"use strict";',
    footer: "})",
  });
  return { name: basename(path), code };
}

/** V8 compiles a function at its first call, and would leave the others out of the bytecode. */
function compileWhole(chunks) {
  setFlagsFromString("--no-lazy");
  const scripts = chunks.map(({ name, code }) => new Script(code, { filename: `./${name}` }));
  setFlagsFromString("--lazy");
  return scripts.map((script) => script.createCachedData());
}

function buildEntry(outfile, contents, options) {
  return build({
    ...forNode,
    stdin: { contents, resolveDir: "orchestrator" },
    outfile,
    bundle: true,
    ...options,
  });
}

export async function buildProgram() {
  const result = await build({
    ...forNode,
    entryPoints: { main: "orchestrator/cli/main.ts", library: "orchestrator/index.ts" },
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    external,
    mainFields: ["module", "main"],
    metafile: true,
    write: false,
  });
  const chunks = await Promise.all(result.outputFiles.map(asScript));
  const bytecodes = compileWhole(chunks);
  const folder = `dist/bytecode/${process.version}-${process.platform}-${process.arch}`;
  mkdirSync(folder, { recursive: true });
  for (const [place, { name, code }] of chunks.entries()) {
    writeFileSync(`dist/${name}`, code);
    writeFileSync(`${folder}/${name}.bin`, bytecodes[place]);
  }

  const loader = 'import { loadChunk } from "./load-chunk.ts";';
  const { exports } = result.metafile.outputs["dist/library.js"];
  await Promise.all([
    // Node's loader of ES modules takes a third as long to start as Node itself.
    buildEntry("dist/cli.cjs", `#!/usr/bin/env node\n${loader} loadChunk("./main.js").main();`, {
      format: "cjs",
      define: { "import.meta.url": "entryUrl" },
      banner: { js: 'const entryUrl = require("node:url").pathToFileURL(__filename).href;' },
    }),
    buildEntry(
      "dist/index.js",
      `${loader} export const { ${exports} } = loadChunk("./library.js");`,
      { format: "esm" },
    ),
  ]);
  return result;
}
