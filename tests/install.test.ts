import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageRoot } from "../orchestrator/package-root.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { dockerEnv, runnerImage } from "./support/services.ts";
import { exec } from "./support/stack.ts";

const quiet = ["--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
const checkout = tempFolder();

/** npm keeps the user's own settings, so that it reaches their registry. */
const run = async (cwd, program, ...args) => (await exec(program, args, { cwd })).stdout.trim();

// Packing builds, so it happens in a copy, where it cannot disturb other tests.
beforeAll(async () => {
  const files = await run(packageRoot, "git", "ls-files", "-z", "-co", "--exclude-standard");
  for (const file of files.split("\0").filter(Boolean)) {
    const source = join(packageRoot, file);
    if (existsSync(source)) cpSync(source, join(checkout, file), { verbatimSymlinks: true });
  }
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await run(checkout, "git", "init", "--quiet");
  await run(checkout, "git", "add", "--all");
  await run(checkout, "git", ...author, "commit", "--quiet", "--no-gpg-sign", "--message=Copy");
});

const sources = {
  "a local git URL": async () => `git+file://${checkout}`,
  "npm pack": async () => {
    await exec("cp", ["-Rs", `${packageRoot}/node_modules/`, join(checkout, "node_modules")]);
    return join(checkout, await run(checkout, "npm", "pack", "--silent"));
  },
};

test.each(Object.keys(sources))("installed from %s", { timeout: 600_000 }, async (source) => {
  const project = writeFolder({
    "package.json": '{ "type": "module" }',
    "use.ts":
      'import { InputError } from "sweepyard";\nnew InputError("typed").exitCode.toFixed();',
  });
  await run(project, "npm", "install", ...quiet, await sources[source]());
  const sweepyard = async (args, env = {}) => {
    const options = { cwd: project, env: { PATH: process.env.PATH, HOME: project, ...env } };
    return (await exec("node_modules/.bin/sweepyard", args, options)).stdout;
  };

  // The demo needs no service, even where a fleet is set.
  const fleet = { SWEEPYARD_REDIS_URL: "redis://127.0.0.1:1", DOCKER_HOST: "unix:///absent.sock" };
  expect(await sweepyard(["demo"], fleet)).toMatch(/bare.*guided.*Scripted: yes/s);
  // The name is a hash of all that the build needs.
  expect((await sweepyard(["image", "build"], dockerEnv())).trim()).toBe(await runnerImage());
  // npm leaves out or renames some files, which would change a shipped case.
  await run(project, "diff", "-r", join(checkout, "cases"), "node_modules/sweepyard/cases");
  await sweepyard(["init", "suite"]);
  expect(readFileSync(join(project, "suite/sweep.yaml"), "utf8")).toContain("arms:");

  const tsc = join(packageRoot, "node_modules/.bin/tsc");
  await run(project, tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "use.ts");
  await run(project, process.execPath, "use.js");
});
