import type { Script } from "node:vm";

// An `import` of a module of Node's runs all its getters, which load modules that few commands use.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { dirname, join } = process.getBuiltinModule("node:path");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const vm = process.getBuiltinModule("node:vm");

const folder = dirname(fileURLToPath(import.meta.url));
const requirePackage = createRequire(import.meta.url);
const modules = new Map<string, { exports: unknown }>();

// V8 tells only its own versions apart, and not one build of Node from another.
const bytecodes = join(
  folder,
  "bytecode",
  `${process.version}-${process.platform}-${process.arch}`,
);

/** Without bytecode, or with some that V8 refuses, the source is compiled as usual. */
function compile(name: string): Script {
  const source = readFileSync(`${folder}/${name}`, "utf8");
  const bytecode = `${bytecodes}/${name}.bin`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  return new vm.Script(source, { filename: name, cachedData });
}

/** `require` for the chunks of scripts/build-program.mjs, since Node's own takes no bytecode. */
export function loadChunk(name: string): unknown {
  if (!name.startsWith("./")) return requirePackage(name);
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(name, module);
  // A chunk uses its address only to find files, so that of this one beside it will do.
  compile(name).runInThisContext()(module, loadChunk, import.meta.url);
  return module.exports;
}
