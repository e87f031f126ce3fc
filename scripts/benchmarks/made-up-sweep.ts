import { seededRandom } from "../../orchestrator/stats/bootstrap.ts";
import { withStore } from "../../orchestrator/store/store.ts";
import type { EventBody } from "../../runner-image/protocol/events.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import { type MadeUpSweep, storeMadeUpSweep } from "../../tests/support/stored-sweep.ts";
import { caseWith, suiteWith } from "../../tests/support/suites.ts";

/** Five arms, four models and three reps make 60 sessions for each case, with three checks each. */
export function suiteOfSize(sessions: number): string {
  const checks = [3, 4, 5].map((max) => ({ name: `under-${max}`, type: "words", max }));
  const files = Array.from({ length: Math.ceil(sessions / 60) }, (_, place) => [
    `cases/${place === 0 ? "a" : `case-${place}`}/case.yaml`,
    caseWith({ checks, family: `family-${place % 8}` }),
  ]);
  const arms = ["bare", "skills", "routing", "told", "deep"].map((arm) => [arm, { request: arm }]);
  const models = ["a", "b", "c", "d"].map((name) => [name, { host: "scripted" }]);
  const fields = { arms: Object.fromEntries(arms), models: Object.fromEntries(models), reps: 3 };
  return suiteWith(fields, Object.fromEntries(files));
}

/** Stores the suite as the sweep `s`, in which seven verdicts in ten are passes. */
export async function storeSweepOf(
  location: string,
  suite: string,
  changes: Partial<MadeUpSweep> = {},
): Promise<void> {
  const random = seededRandom(1);
  const grade = () => (random() < 0.7 ? "pass" : "fail");
  await withStore(location, (store) =>
    storeMadeUpSweep(store, { id: "s", suite, grade, ...changes }),
  );
}

const steps = Array.from({ length: 10 }, (_, step): EventBody[] => [
  { type: "tool-call", id: `${step}`, tool: "Bash", kind: "shell", input: {}, command: "npm test" },
  { type: "tool-result", id: `${step}`, outcome: "ok", output: "A test passed.\n".repeat(20) },
]);
const events: EventBody[] = [
  { type: "request", text: "Answer." },
  ...steps.flat(),
  { type: "message", text: "Yes." },
];

export interface StoredSweep {
  suite: string;
  store: string;
}

const made = new Map<number, StoredSweep>();

/** A folder with the sweep `s`. Storing it takes longer than timing it, so benchmarks share it. */
export async function sweepInFolder(sessions: number): Promise<StoredSweep> {
  const known = made.get(sessions);
  if (known) return known;
  const [suite, store] = [suiteOfSize(sessions), tempFolder()];
  await storeSweepOf(store, suite, { events: () => events });
  made.set(sessions, { suite, store });
  return { suite, store };
}
