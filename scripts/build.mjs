import { execSync } from "node:child_process";
import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { buildProgram } from "./build-program.mjs";
import { noticesFor } from "./notices.mjs";

rmSync("dist", { recursive: true, force: true });

const results = await Promise.all([
  buildProgram(),
  // Each entry is one self-contained file, since the image has no node_modules for them.
  build({
    entryPoints: readdirSync("runner-image/entries").map((name) => `runner-image/entries/${name}`),
    outdir: "dist/runner",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    format: "cjs",
    // The image is named by these files' hash, so no path outside the package may enter them.
    preserveSymlinks: true,
    metafile: true,
    target: "node20.19",
  }),
  build({
    entryPoints: ["file.tsx", "served.tsx", "styles/style.css"].map(
      (name) => `orchestrator/viewer/app/${name}`,
    ),
    outdir: "dist/viewer",
    entryNames: "[name]",
    bundle: true,
    minify: true,
    metafile: true,
  }),
]);
copyFileSync("orchestrator/viewer/page.html", "dist/viewer/page.html");
// Each HTML report is a copy of the browser bundle, so it carries that bundle's notices.
writeFileSync("dist/viewer/licences.txt", noticesFor([results.at(-1).metafile]));

// Redis scripts are read from beside the module that runs them, in the source and in dist alike.
for (const path of readdirSync("orchestrator", { recursive: true })) {
  if (path.endsWith(".lua")) copyFileSync(`orchestrator/${path}`, `dist/${basename(path)}`);
}

writeFileSync("dist/NOTICES.txt", noticesFor(results.map(({ metafile }) => metafile)));

if (!process.argv.includes("--no-types")) {
  execSync("npx --no tsc -- --project tsconfig.types.json", { stdio: "inherit" });
}
