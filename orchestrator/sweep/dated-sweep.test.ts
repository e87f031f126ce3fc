import { expect, test } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { datedSweep } from "./dated-sweep.ts";

const ids = [
  "night-20270105T010000Z",
  "night-20270105-020000-9f3c",
  "night-20270104T010000Z",
  "night-shift-20270106T010000Z",
  "night-zulu",
  "House-style-20270101-000000-0a1b",
];
const store = writeFolder(Object.fromEntries(ids.map((id) => [`sweeps/${id}/plan.json`, ""])));

test("ticks and runs of one name are ordered by their time, apart from longer names", async () => {
  expect(await datedSweep(store, "night", 0)).toBe(ids[1]);
  expect(await datedSweep(store, "night", 1)).toBe(ids[0]);
  expect(await datedSweep(store, "House style", 0)).toBe(ids[5]);
});

test("too few sweeps are bad input", async () => {
  await expect(datedSweep(store, "day", 0)).rejects.toThrow("no sweep whose id is day");
  await expect(datedSweep(store, "night-shift", 1)).rejects.toThrow("only one sweep");
});
