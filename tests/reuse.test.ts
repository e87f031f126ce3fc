import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliOutput, runCli } from "./support/cli.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { receiptsOf, resultsOf, stepSuite } from "./support/sweeps.ts";

const run = (suite, id, ...flags) => ["run", suite, "--id", id, "--sandbox", "process", ...flags];
const fresh = (receipts) => receipts.filter(({ reusedFrom }) => !reusedFrom);

test("after an edit to one arm of five a fifth of the cells run, and after an edit to a check none", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  const names = ["a", "b", "c", "d", "e"];
  const arms = Object.fromEntries(names.map((name) => [name, { instructions: `${name}.md` }]));
  // Two of the arms are alike, and must still not share a session.
  const texts = Object.fromEntries(
    names.map((name) => [`${name}.md`, `Rule ${name.replace("b", "a")}.`]),
  );
  const suite = stepSuite(2, "true", { arms }, texts);
  await cliOutput(run(suite, "first"), { env });

  writeFolder({ "c.md": "Another rule." }, suite);
  await cliOutput(run(suite, "second", "--reuse", "first"), { env });
  const second = await receiptsOf("second", env);
  expect(fresh(second).map(({ arm }) => arm)).toEqual(["c", "c"]);
  expect(new Set(second.map(({ evidence }) => evidence.key)).size).toBe(10);

  const written = readFileSync(join(suite, "cases/greet/case.yaml"), "utf8");
  writeFolder({ "cases/greet/case.yaml": written.replace("max: 3", "min: 3") }, suite);
  await cliOutput(run(suite, "third", "--reuse", "second"), { env });
  expect(fresh(await receiptsOf("third", env))).toEqual([]);
  expect((await resultsOf("third", env)).map(({ verdict }) => verdict)).toEqual(
    Array(10).fill("fail"),
  );
});

test("each rep gets its own preparation, which a later sweep reuses", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  const prepare = {
    run: 'mkdir -p out/workspace; echo "$SWEEPYARD_REP-$RANDOM" > out/workspace/rule.txt',
  };
  const suite = stepSuite(2, "cat rule.txt", { arms: { learned: { prepare } } });
  await cliOutput(run(suite, "first"), { env });
  const receipts = await receiptsOf("first", env);
  for (const { id, rep } of receipts) {
    expect(await cliOutput(["show", "first", id], { env })).toMatch(
      new RegExp(`^\\W*${rep}-\\d+$`, "m"),
    );
  }
  expect(receipts).toHaveLength(2);

  await cliOutput(run(suite, "second", "--reuse", "first"), { env });
  expect(fresh(await receiptsOf("second", env))).toEqual([]);
});

test("no candidate runs when a preparation fails", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  const prepare = { run: "mkdir out; echo half > out/instructions.md; echo out of ideas; exit 1" };
  const suite = stepSuite(1, "true", { arms: { bare: {}, learned: { prepare } } });
  const ended = await runCli(run(suite, "s"), { env });
  expect(ended).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("out of ideas") });
  expect(await receiptsOf("s", env)).toEqual([]);
});
