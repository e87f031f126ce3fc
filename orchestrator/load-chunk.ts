import type { Script } from "node:vm";

// An `import` of a module of Node's runs all its getters, which load modules that few commands use.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const vm = process.getBuiltinModule("node:vm");

const requirePackage = createRequire(import.meta.url);
const modules = new Map<string, { exports: unknown }>();

// V8 tells only its own versions apart, and not one build of Node from another.
const bytecodes = `./bytecode/${process.version}-${process.platform}-${process.arch}/`;

/** Without bytecode, or with some that V8 refuses, the source is compiled as usual. */
function compile(name: string): Script {
  const source = readFileSync(new URL(name, import.meta.url), "utf8");
  const bytecode = new URL(`${bytecodes}${name}.bin`, import.meta.url);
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
  compile(name).runInThisContext()(module, loadChunk, new URL(name, import.meta.url).href);
  return module.exports;
}
