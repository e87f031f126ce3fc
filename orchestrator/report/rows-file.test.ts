import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeFolder } from "../../tests/support/folders.ts";
import { rowsOf } from "../../tests/support/rows.ts";
import { encodeResults } from "../export/results.ts";
import { readRowsFile } from "./rows-file.ts";

const read = (content) => readRowsFile(join(writeFolder({ rows: content }), "rows"));

const header = "case,arm,model,rep,check,verdict";
const clean = `${header},weight\nx,a,m,1,c,pass,1.5\nx,a,m,2,c,n/a,1.5\n`;
const expected = rowsOf("a", "x", "PN", { weight: 1.5 });

test.each(
  Object.entries({
    clean,
    "a byte order mark and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    "semicolons and decimal commas": clean.replaceAll(",", ";").replaceAll(".", ","),
    tabs: clean.replaceAll(",", "\t"),
    "a title and empty rows": `sep=,\n"Results",,\n\n${clean}\n,,,,,,\n`,
    "capitals and spaces": clean.replace("case,arm", " Case , ARM").replace("pass", " PASS "),
    quotes: clean.replace(/[^,\n]+/g, '"$&"'),
    "a header in the middle": clean.replace("1.5\n", `1.5\n${header},weight\n`),
    "JSON Lines": expected.map((row) => `${JSON.stringify(row)}\n\n`).join(""),
  }),
)("reads %s", async (_, content) => {
  expect(await read(content)).toEqual(expected);
});

test.each([
  ["case,arm,model,rep,verdict\n", ":1: the header lacks check."],
  [`${header}\n`, "has no rows"],
  [`${header}\nx,a,m,1,c,pass\n\nx,a,m,2,c,maybe\n`, ':4: verdict is "maybe"'],
  [`${header}\nx,a,m,0,c,pass\n`, ':2: rep is "0"'],
  [`${header}\nx,a,m,1,c\n`, ":2: verdict is empty"],
  [`${header}\nx,a,m,1,c,pass,more\n`, ":2: the row has more cells"],
  [`${header},weight\nx,a,m,1,c,pass,"1,500"\n`, "could be read two ways"],
  [`${header},Verdict\nx,a,m,1,c,pass,fail\n`, "two columns are named verdict"],
  [`${header}\nx,a,m,1,c,pass\nx,a,m,1,c,fail\n`, ":3: the same case, arm, model, rep and check"],
  [`${header}\nx,a,m,1,c,pass\nx,A,m,2,c,pass\n`, ':3: arm is "A", but "a" on line 2'],
  [`${header},family\nx,a,m,1,c,pass,f\nx,a,m,2,c,pass,g\n`, ':3: family is "g"'],
  [`${header},weight\nx,a,m,1,c,pass,2\nx,a,m,2,c,pass,\n`, ":3: weight is 1, but 2 on line 2"],
  [`${header},critical\nx,a,m,1,c,pass,true\nx,a,m,2,c,fail,\n`, ":3: critical is false, but true"],
  ['{"case":"x"\n', ":1: each line must be one JSON object"],
  [Buffer.from(clean, "utf16le"), "not UTF-8"],
])("refuses %j", async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});

test("an invalid session has no verdict, and one that only another arm has is missing", async () => {
  const rows = await read(
    `${header},status\nx,a,m,1,c,pass,\nx,a,m,2,c,pass,invalid\nx,b,m,1,c,fail,`,
  );
  expect(rows.map(({ arm, status, verdict }) => [arm, status, verdict])).toEqual([
    ["a", "completed", "pass"],
    ["a", "invalid", "unknown"],
    ["b", "completed", "fail"],
    ["b", "missing", "unknown"],
  ]);
});

test("a check that a session lacks, and its arm's other sessions have, is unknown", async () => {
  const rows = await read(`${header}\nx,a,m,1,c,pass\nx,a,m,1,d,fail\nx,a,m,2,c,pass\n`);
  expect(rows.at(-1)).toMatchObject({ rep: 2, check: "d", verdict: "unknown" });
});

test("reads back what `results` writes, whatever the names", async () => {
  const name = fc
    .string({ unit: fc.constantFrom(...'=+-@,;|" \nxé日'), minLength: 1 })
    .filter((text) => text === text.trim());
  const format = fc.constantFrom("csv", "jsonl");
  const property = fc.asyncProperty(name, name, format, async (arm, id, format) => {
    const rows = rowsOf(arm, id, "PF", { preparation: "1", critical: true });
    expect(await read(await encodeResults(rows, format))).toEqual(rows);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
