import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../orchestrator/package-root.ts";
import { textOf } from "./support/examples.ts";
import { writeFolder } from "./support/folders.ts";
import { exec } from "./support/stack.ts";

const forbidden = {
  "runner-image/hosts/a.ts": "../../orchestrator/errors.ts",
  "runner-image/hosts/b.ts": "../../graders/range.ts",
  "runner-image/protocol/a.ts": "../hosts/pi.ts",
  "graders/a.ts": "../orchestrator/errors.ts",
  "graders/b.ts": "../runner-image/hosts/pi.ts",
  "orchestrator/worker/a.ts": "../../runner-image/supervisor/room.ts",
  "orchestrator/worker/b.ts": "../cli/options.ts",
  "orchestrator/worker/c.ts": "../../tests/support/cli.ts",
  "orchestrator/suite/native/a.ts": "../../report/report.ts",
  "orchestrator/cycle-a.ts": "./cycle-b.ts",
  "orchestrator/cycle-b.ts": "./cycle-a.ts",
};

test("the linter refuses each import that runs the wrong way", async () => {
  const sources = Object.entries(forbidden).map(([file, path]) => [file, `import "${path}";\n`]);
  const cwd = writeFolder({ ...Object.fromEntries(sources), "biome.json": textOf("biome.json") });
  const biome = join(packageRoot, "node_modules/.bin/biome");
  const args = ["lint", "--vcs-enabled=false", "--reporter=github"];
  const { stdout } = await exec(biome, args, { cwd }).catch((refusal) => refusal);
  const refused = stdout.match(/(?<=(noRestrictedImports|noImportCycles),file=)[^,]+/g) ?? [];
  expect(refused.map((file) => file.replace(`${cwd}/`, "")).sort()).toEqual(
    Object.keys(forbidden).sort(),
  );
});
