import { join } from "node:path";
import { jsonLines } from "../../orchestrator/store/records.ts";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { caseWith, suiteWith } from "../../tests/support/suites.ts";

/** What the commands of one round work on. */
export interface Inputs {
  /** The suite of the stored sweep `s`. */
  suite: string;
  /** Its results, as JSON Lines. */
  rows: string;
  /** A suite whose checks `check` can prove. */
  scriptedSuite: string;
  /** A store whose sweep `name` waits for a worker. */
  waiting: string;
  /** A session file, its digest, and the id of its import. */
  session: { file: string; digest: string; id: string };
  /** Unique to the round. */
  name: string;
}

/** A Claude Code session in which each turn makes one tool call. */
export function sessionFileOf(lines: number): string {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const answer = (id: string, part: object) => ({ id, model: "m", usage, content: [part] });
  const entries = Array.from({ length: Math.ceil(lines / 4) }, (_, turn) => {
    const id = `call-${turn}`;
    const content = "A test passed.\n".repeat(100);
    const call = { type: "tool_use", id, name: "Bash", input: { command: "npm test" } };
    return [
      { type: "user", message: { content: `Do step ${turn}.` } },
      { type: "assistant", message: answer(`first-${turn}`, call) },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content }] } },
      { type: "assistant", message: answer(`last-${turn}`, { type: "text", text: "Done." }) },
    ];
  }).flat();
  const chained = entries.map((entry, line) => ({
    ...entry,
    uuid: `line-${line}`,
    parentUuid: line === 0 ? null : `line-${line - 1}`,
  }));
  return join(writeFolder({ "session.jsonl": jsonLines(chained) }), "session.jsonl");
}

export function scriptedSuiteOf(cases: number): string {
  const scripts = {
    brief: { steps: [{ say: "Yes." }] },
    wordy: { fails: ["short"], steps: [{ say: "Yes, and there is much more to say." }] },
  };
  const ids = Array.from({ length: cases }, (_, place) => (place === 0 ? "a" : `case-${place}`));
  const files = ids.map((id) => [`cases/${id}/case.yaml`, caseWith({ scripts })]);
  return suiteWith({}, Object.fromEntries(files));
}

function preferencesFile(): string {
  const preferences = { terse: { rule: "Be brief.", quotes: "Answer in three words" } };
  return join(writeFolder({ "preferences.yaml": { preferences } }), "preferences.yaml");
}

const newFolder = (): string => join(tempFolder(), "new");
const statement = ["prediction", "disproof", "downside", "rollback", "rival"].map(
  (part) => `--${part}=Made up.`,
);
const waivers = ["scripted", "gate", "no-holdout", "no-hypothesis"].map(
  (kind) => `--waive=${kind}=Made up.`,
);

/** Each command, with any flags that tell it from another line, and then its other arguments. */
export const commandLines: Record<string, (inputs: Inputs) => string[]> = {
  init: () => [newFolder()],
  demo: () => ["--store", newFolder()],
  doctor: () => [],
  "image build": () => [],
  plan: ({ suite }) => [suite],
  "plan --reuse": ({ suite }) => ["s", suite],
  audit: () => [preferencesFile(), "--sweep", "s"],
  check: ({ scriptedSuite }) => [scriptedSuite, "--sandbox", "process"],
  list: () => [],
  pause: ({ name, waiting }) => [name, "--store", waiting],
  cancel: ({ name, waiting }) => [name, "--store", waiting],
  "schedule add": ({ name, suite }) => [name, suite, "--cron=0 2 1 1 *", "--sandbox=process"],
  "schedule list": () => [],
  "schedule remove": ({ name }) => [name],
  "report --format html": () => ["s"],
  "report --rows": ({ rows }) => [rows],
  gate: () => ["s", "--min-score=0.1", "--holds-up", "--tolerance=1"],
  trend: () => [],
  show: () => ["s", "0-1-00"],
  results: () => ["s"],
  "results --format csv": () => ["s"],
  "results --format parquet": () => ["s", "--out", join(tempFolder(), "results.parquet")],
  receipts: () => ["s"],
  verify: () => ["s"],
  next: () => [],
  "session preview": ({ session }) => [session.file],
  "session import": ({ session }) => [
    session.file,
    `--expect=${session.digest}`,
    `--store=${newFolder()}`,
  ],
  "session show": ({ session }) => [session.id],
  "session note": ({ session }) => [session.id, "Made up.", "--line=1"],
  "session promote": ({ session }) => [session.id, newFolder(), "--turns=1", "--expectation=Yes."],
  hypothesis: ({ name }) => [name, "--arm=skills", ...statement],
  trust: () => ["s"],
  decide: ({ name }) => ["s", "adopt", "--arm=skills", `--scope=${name}`, "--reason=Made up."],
  activate: ({ name, suite }) => ["s", suite, `--scope=${name}`, "--expect-revision=0", ...waivers],
  export: ({ name }) => [name, newFolder()],
  outcome: ({ name }) => [name, "1", "success", "--evidence=Made up."],
  rollback: ({ name }) => [name, "--expect-revision=1", "--reason=Made up."],
};

/** The commands that another benchmark times. */
export const timedElsewhere: Record<string, string> = {
  run: "scale",
  resume: "scale",
  status: "scale",
  score: "scale",
  pull: "scale",
  worker: "sessions",
  view: "viewer",
};
