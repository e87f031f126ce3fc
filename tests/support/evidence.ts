import { checkTypes } from "../../graders/registry.ts";
import { sessionGrader } from "../../orchestrator/scoring/grade-session.ts";

/** A session's evidence from a sketch. `files` maps each changed path to [before, after]. */
export function sketchEvidence({ files = {}, events = [], reply = "Done.", outcome = {} } = {}) {
  const members = new Map();
  const changes = Object.entries(files).map(([path, [before, after]]) => {
    if (before !== null) members.set(`before/${path}`, Buffer.from(before));
    if (after !== null) members.set(`workspace/${path}`, Buffer.from(after));
    return { path, change: before === null ? "added" : after === null ? "deleted" : "modified" };
  });
  const ending = reply === null ? [] : [{ type: "turn-end", reply }];
  return {
    archive: Buffer.alloc(0),
    members,
    reply: reply ?? "",
    diff: "",
    events: [...events, ...ending].map((event, seq) => ({ seq, at: seq, turn: 1, ...event })),
    outcome: {
      ...{ end: "finished", collected: true, agentMs: 1, changes },
      ...{ removed: [], guidanceChanged: [], cut: [] },
      ...outcome,
    },
  };
}

/** Grades a sketch as the scoring pass would, with `runCommand` and `ask` given by the test. */
export async function gradeSketch({ type, ...options }, sketch = {}, context = {}) {
  checkTypes.get(type).options.parse(options);
  const task = { stage: { turns: sketch.turns ?? ["Do it."] } };
  const grader = sessionGrader(context, task, sketchEvidence(sketch), !sketch.curtailed);
  const { grade, retry } = await grader({ check: { type, inputs: {} }, options });
  return { ...grade, retry };
}

export async function verdictOn(check, sketch, context) {
  const { verdict, reason, retry } = await gradeSketch(check, sketch, context);
  // Otherwise a check that crashed would satisfy a test that expects `unknown`.
  if (retry) throw new Error(reason);
  return verdict;
}
