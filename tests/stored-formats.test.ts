import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { cliOutput } from "./support/cli.ts";
import { tempFolder } from "./support/folders.ts";
import { receiptsOf, resultsOf, statusOf } from "./support/sweeps.ts";

// Never rewrite this store. If a change breaks the test, users' stores need a migration.
test("a store of format 1 opens whole", async () => {
  const env = { SWEEPYARD_STORE: tempFolder() };
  cpSync(new URL("fixtures/store-format-1", import.meta.url), env.SWEEPYARD_STORE, {
    recursive: true,
  });

  expect(await cliOutput(["verify", "kept"], { env })).toContain("0 faults");
  expect(await statusOf("kept", env)).toMatchObject({ phase: "finished", done: 4 });
  expect(await receiptsOf("kept", env)).toHaveLength(4);
  const verdicts = (await resultsOf("kept", env)).map(({ arm, verdict }) => `${arm} ${verdict}`);
  expect(verdicts).toEqual([...Array(4).fill("bare fail"), ...Array(4).fill("guided pass")]);
  expect(await cliOutput(["show", "kept", "2-1-cac0d496"], { env })).toContain("Update loans");
  expect(await cliOutput(["next"], { env })).toMatch(/adopt guided for demo.*at revision 1/s);
});
