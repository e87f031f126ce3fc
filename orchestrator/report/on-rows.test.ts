import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { casesOf } from "../../tests/support/rows.ts";
import { encodeResults } from "../export/results.ts";
import { gateFile } from "./gate-command.ts";
import { renderReport } from "./render.ts";
import { reportOnRows } from "./report.ts";
import { readRowsFile } from "./rows-file.ts";

const many = (count, reps) => Array(count).fill(reps);
const saved = async (rows) => join(writeFolder({ rows: await encodeResults(rows, "csv") }), "rows");

test("an export of scripted sessions stays scripted", async () => {
  const file = await saved(casesOf("a", ["PP"], { scripted: true }));
  const report = reportOnRows(file, await readRowsFile(file));
  expect(report.scope.scripted).toBe(true);
  expect(report.cautions.join()).toContain("no evidence about any model");
  expect((await gateFile(file, { minScore: 1 })).notes.join()).toContain("no evidence");
});

test.each([
  ["the same cases", casesOf("a", many(6, "PPP")), "pass", ""],
  ["fewer cases", casesOf("a", ["PPP"]), "insufficient", "Cases removed: case-1"],
  ["another check", casesOf("a", many(6, "PPP"), { check: "d" }), "insufficient", "Checks added"],
])("a gate against a rows file, with %s", async (_, rows, outcome, note) => {
  const against = await saved(casesOf("a", many(6, "PPP")));
  const result = await gateFile(await saved(rows), { against });
  expect(result.outcome).toBe(outcome);
  expect(result.notes.join()).toContain(note);
});

test("a gate against its own file is bad input", async () => {
  const file = await saved(casesOf("a", ["P"]));
  await expect(gateFile(file, { against: file })).rejects.toThrow(/itself/);
});

test("the finding says so when what is missing could leave a gap unclear", () => {
  const finding = (rest) => {
    const guided = casesOf("new", [...many(9, "PPP"), ...many(15, rest)]);
    return reportOnRows("f", [...casesOf("bare", many(24, "PFF")), ...guided]).finding;
  };
  expect(finding("MMM")).toMatch(/did better.*could undo/);
  expect(finding("PPM")).toMatch(/did better[^U]*$/);
});

test("pass@k is shown for a k that every case reaches", () => {
  const text = renderReport(reportOnRows("f", casesOf("a", ["PPP", "FFM", "FFM"])), "text");
  expect(text).toContain("pass@2");
});
