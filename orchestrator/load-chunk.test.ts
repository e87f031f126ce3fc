import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../tests/support/folders.ts";
import { exec } from "../tests/support/stack.ts";
import { packageRoot } from "./package-root.ts";

test("the CLI runs its bytecode, and its source where that is damaged or missing", async () => {
  const root = tempFolder();
  for (const name of ["dist", "package.json"]) {
    cpSync(join(packageRoot, name), join(root, name), { recursive: true });
  }
  const dist = (...path) => join(root, "dist", ...path);
  // V8 refuses bytecode that was made under other flags.
  const env = { NODE_OPTIONS: process.env.NODE_OPTIONS };
  const help = async () =>
    (await exec(process.execPath, [dist("cli.cjs"), "--help"], { env })).stdout;
  // V8 holds bytecode only to its source's length, so this edit shows which of the two ran.
  const source = readFileSync(dist("main.js"), "utf8");
  writeFileSync(dist("main.js"), source.replace("Start with", "Begin with"));
  expect(await help()).toContain("Start with");

  const [build] = readdirSync(dist("bytecode"));
  const bytecode = dist("bytecode", build, "main.js.bin");
  truncateSync(bytecode, 1000);
  expect(await help()).toContain("Begin with");
  writeFileSync(bytecode, "Not bytecode.");
  expect(await help()).toContain("Begin with");
  rmSync(dist("bytecode"), { recursive: true });
  expect(await help()).toContain("Begin with");
});
