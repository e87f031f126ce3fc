import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { cliOutput, runCli } from "../../tests/support/cli.ts";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { mockProvider } from "../../tests/support/mock-provider.ts";
import { stepSuite } from "../../tests/support/sweeps.ts";
import { cite } from "./quotes.ts";

const preferencesFile = (content) =>
  join(writeFolder({ "preferences.yaml": content }), "preferences.yaml");

const preferences = preferencesFile({
  preferences: {
    terse: { rule: "Be brief.", quotes: "Answer in three words" },
    signed: { rule: "Sign as 2.", quotes: "Sign each reply as 2" },
  },
});

const labelsOf = (stdout) =>
  JSON.parse(stdout).variants.map(({ arm, rep, covered, labels }) =>
    [arm, rep ?? "-", covered, ...labels.map(({ label }) => label)].join(" "),
  );

test("a quote is found on its line however the text is spaced, and never once it is altered", () => {
  const gaps = fc.array(fc.constantFrom(" ", "\n", "\r\n", " \n\n\t"), {
    minLength: 10,
    maxLength: 10,
  });
  const property = fc.property(gaps, fc.nat(7), (spaces, start) => {
    const text = spaces.map((space, index) => `${space}word${index}`).join("");
    const quote = `word${start} word${start + 1} word${start + 2}`;
    const line = text.slice(0, text.indexOf(`word${start}`)).split("\n").length;
    const sources = [{ file: "rules.md", text }];
    expect(cite(quote, sources)).toEqual({ quote, file: "rules.md", line });
    expect(cite(quote.toUpperCase(), sources)).toBeUndefined();
    expect(cite(`word${start}          `, sources)).toBeUndefined();
  });
  fc.assert(property, { seed: 1 });
});

test("curly quotes, dashes and the spelling of accents do not hide a quote", () => {
  const [plain, typeset] = [`Don't say "café" - ever...`, "Don’t say “cafe\u0301” – ever…"];
  for (const [quote, line] of [
    [plain, typeset],
    [typeset, plain],
  ]) {
    expect(cite(quote, [{ file: "a", text: `……\n${line}\nEnd.` }])).toEqual({
      quote,
      file: "a",
      line: 2,
    });
  }
});

test("each prepared variant is audited, and a model's label counts only with a true quote", async () => {
  const labels = [
    { name: "terse", label: "covered", quote: "three words or fewer" },
    { name: "signed", label: "contradicted", quote: "Sign each reply as 1" },
  ];
  const { requests, baseUrl, close } = await mockProvider(() => ({
    text: JSON.stringify({ labels }),
  }));
  onTestFinished(close);
  const run = 'mkdir out; echo "Sign each reply as $SWEEPYARD_REP." > out/instructions.md';
  const guided = { instructions: "guided.md" };
  const suite = stepSuite(2, "true", {
    arms: { bare: {}, guided, twin: guided, learned: { prepare: { run } } },
    providers: { anthropic: { baseUrl } },
    prices: { labeller: { input: 1, output: 1 } },
  });
  const env = { SWEEPYARD_STORE: tempFolder(), ANTHROPIC_API_KEY: "made-up-key" };
  await cliOutput(["run", suite, "--id", "one", "--sandbox", "process", "--no-score"], { env });
  const audit = (...flags) => runCli(["audit", preferences, "--sweep", "one", ...flags], { env });

  expect(labelsOf((await audit("--json")).stdout)).toEqual([
    "bare - 0 absent absent",
    "guided - 1 covered not-found",
    "twin - 1 covered not-found",
    "learned 1 0 not-found not-found",
    "learned 2 1 not-found covered",
  ]);

  const judge = ["--judge-model", "anthropic/labeller", "--budget-calls"];
  const judged = await audit(...judge, "3", "--json");
  expect(JSON.parse(judged.stdout).labelling).toBe("model-labelled, by anthropic/labeller");
  expect(labelsOf(judged.stdout)).toEqual([
    "bare - 0 absent absent",
    "guided - 1 covered unverified",
    "twin - 1 covered unverified",
    "learned 1 0 unverified contradicted",
    "learned 2 0 unverified unverified",
  ]);
  expect(requests).toHaveLength(3);
  expect(requests.map(({ raw }) => raw).join()).not.toMatch(/guided|twin|learned/);

  const unaffordable = await audit(...judge, "3");
  expect(unaffordable).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/is unknown/) });
  expect(requests).toHaveLength(3);
});

test("a short quote or an unknown tag is refused, with its line", async () => {
  for (const [entry, message] of [
    ["quotes: Answer", /preferences.yaml:4: .*at least 12 characters/],
    ["tag: nowhere", /preferences.yaml:4: .*nowhere/],
  ]) {
    const file = preferencesFile(`preferences:\n  terse:\n    rule: Be brief.\n    ${entry}\n`);
    const result = await runCli(["audit", file, "--suite", stepSuite(1)]);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  }
});
