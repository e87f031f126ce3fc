import type { Script } from "node:vm";

// An `import` of a module of Node's runs all its getters, which load modules that few commands use.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const vm = process.getBuiltinModule("node:vm");

const requirePackage = createRequire(import.meta.url);
const modules = new Map<string, { exports: unknown }>();

/** V8 refuses bytecode from another version of itself, and then compiles the source as usual. */
function compile(path: string): Script {
  const bytecode = `${path}.bytecode`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  return new vm.Script(readFileSync(path, "utf8"), { filename: path, cachedData });
}

/** `require` for the chunks of scripts/build-program.mjs, since Node's own takes no bytecode. */
export function loadChunk(name: string): unknown {
  if (!name.startsWith("./")) return requirePackage(name);
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(name, module);
  const { href } = new URL(name, import.meta.url);
  compile(fileURLToPath(href)).runInThisContext()(module, loadChunk, href);
  return module.exports;
}
