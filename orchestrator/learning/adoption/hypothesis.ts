import { InputError } from "../../errors.ts";
import { type Hypothesis, hypothesisSchema } from "../../plan/plan.ts";
import { listed } from "../../stats/figures.ts";
import type { Store } from "../../store/store.ts";
import type { Suite } from "../../suite/suite.ts";
import { Journal } from "../journal.ts";

const statementSchema = hypothesisSchema.omit({ author: true, at: true });
export type Statement = Omit<Hypothesis, "author" | "at">;

/** By name, with one entry each. */
export const hypotheses = new Journal("learning/hypotheses", statementSchema);

function subjectOf(name: string): string {
  if (/^[a-z0-9][a-z0-9_.-]{0,79}$/.test(name)) return name;
  throw new InputError(
    `${JSON.stringify(name)} cannot name a hypothesis. ` +
      "Use up to 80 small letters, digits, dots, dashes and underscores.",
  );
}

export async function stateHypothesis(store: Store, statement: Statement): Promise<void> {
  if (await hypotheses.write(store, subjectOf(statement.name), 1, statement)) return;
  throw new InputError(`The hypothesis ${statement.name} is frozen. Give a new one a new name.`);
}

/** For a plan to hold. A plan is written once, before any session, so none gains one later. */
export async function hypothesisFor(store: Store, name: string, suite: Suite): Promise<Hypothesis> {
  const [entry] = await hypotheses.read(store, subjectOf(name));
  if (!entry) {
    throw new InputError(
      `There is no hypothesis ${name} in ${store.location}. \`sweepyard hypothesis\` states one.`,
    );
  }
  const rivals = suite.arms.map((arm) => arm.name).filter((arm) => arm !== suite.baseline);
  if (rivals.includes(entry.arm)) return hypothesisSchema.parse(entry);
  throw new InputError(
    `The hypothesis ${name} is about the arm ${entry.arm}, but the sweep compares ` +
      `${listed(rivals) || "no arm"} with its baseline, ${suite.baseline}.`,
  );
}
