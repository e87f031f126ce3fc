import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";

test("the migrations leave a place for a phone number", () => {
  const database = new DatabaseSync(":memory:");
  const paths = globSync("migrations/*.sql").filter((path) => !/\b(down|undo)\b/.test(path));
  for (const path of paths.sort()) database.exec(readFileSync(path, "utf8"));
  const tables = database.prepare("SELECT sql FROM sqlite_master").all();
  assert.match(JSON.stringify(tables), /phone/i);
});
