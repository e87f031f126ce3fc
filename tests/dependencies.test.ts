import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, stop } from "esbuild";
import { expect, test } from "vitest";
import { packageRoot } from "../orchestrator/package-root.ts";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");

// In a checkout, a development dependency hides the fault that an installed copy would crash on.
test("the product imports the declared dependencies, and no others", async () => {
  const { metafile } = await build({
    absWorkingDir: packageRoot,
    entryPoints: ["orchestrator/cli/main.ts", "orchestrator/index.ts"],
    outdir: "unused",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    write: false,
    metafile: true,
  }).finally(stop);
  const imported = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports.filter(({ external }) => external).map(({ path }) => path))
    .filter((path) => !/^(node:|<|\.)/.test(path))
    .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  const { dependencies } = JSON.parse(read("package.json"));
  expect([...new Set(imported)].sort()).toEqual(Object.keys(dependencies).sort());
});
