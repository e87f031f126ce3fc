import * as z from "zod";
import { InputError } from "../../errors.ts";
import { hashOf, sha256 } from "../../store/hash.ts";
import { slug } from "../../store/layout.ts";
import type { Store } from "../../store/store.ts";
import { type Arm, armSchema, type Suite, waiverSchema } from "../../suite/suite.ts";
import { type Entry, Journal } from "../journal.ts";
import { requireOneWinner } from "./one-winner.ts";

/** Guidance, with the evidence on which it came into force. */
const adoptedSchema = z.object({
  arm: armSchema.pick({ name: true, guidance: true, byTag: true, rehearsal: true }),
  sweep: z.string(),
  /** The ids of the models that it was adopted for. */
  models: z.array(z.string()),
  waivers: z.array(waiverSchema),
});

const revisionSchema = z.object({
  scope: z.string(),
  reason: z.string(),
  active: adoptedSchema,
  /** What a rollback restores. Only an activation has it. */
  replaced: adoptedSchema.optional(),
});
type Change = z.infer<typeof revisionSchema>;
export type Revision = Entry<Change>;

export const revisions = new Journal("learning/revisions", revisionSchema);

export function subjectOf(scope: string): string {
  return `${slug(scope)}-${sha256(scope).slice(0, 8)}`;
}

export function readRevisions(store: Store, scope: string): Promise<Revision[]> {
  return revisions.read(store, subjectOf(scope));
}

/** The scope's latest revision, unless one is numbered. */
export async function readRevision(store: Store, scope: string, number?: number) {
  const revision = (await readRevisions(store, scope)).at(number === undefined ? -1 : number - 1);
  if (revision) return revision;
  throw new InputError(
    `The scope ${scope} has no revision${number ? ` ${number}` : " yet"} in ${store.location}. ` +
      "`sweepyard next` shows those that there are.",
  );
}

export function guidanceDigest({ guidance, byTag = [], prepare }: Partial<Arm>): string {
  return hashOf({ guidance, byTag, prepare });
}

/** Adds revision `expected + 1`, or nothing. `change` sees all that precedes it. */
export async function advance(
  store: Store,
  scope: string,
  expected: number,
  change: (earlier: Revision[]) => Promise<Omit<Change, "scope">>,
): Promise<Revision> {
  const stale = (how: string) =>
    new InputError(
      `The scope ${scope} ${how}, so nothing was changed. See \`sweepyard next\`, and try again.`,
    );
  const earlier = await readRevisions(store, scope);
  if (earlier.length !== expected) throw stale(`is at revision ${earlier.length}, not ${expected}`);
  const body = { scope, ...(await change(earlier)) };
  await requireOneWinner(store);
  const revision = await revisions.write(store, subjectOf(scope), expected + 1, body);
  if (!revision) throw stale(`was moved to revision ${expected + 1} by someone else just now`);
  return revision;
}

/** Undoes the latest activation that still stands. */
export function rollBack(store: Store, scope: string, expected: number, reason: string) {
  return advance(store, scope, expected, async (earlier) => {
    const undoable: Change["active"][] = [];
    for (const { replaced } of earlier) {
      if (replaced) undoable.push(replaced);
      else undoable.pop();
    }
    const active = undoable.at(-1);
    if (!active) throw new InputError(`The scope ${scope} has no activation left to roll back.`);
    return { reason, active };
  });
}

/** Gives each `@current` arm its scope's active guidance. A plan keeps that, whatever follows. */
export async function pinCurrent(store: Store, suite: Suite): Promise<Suite> {
  const pin = async (arm: Arm): Promise<Arm> => {
    if (!arm.current) return arm;
    const { scope, number, active } = await readRevision(store, arm.current.scope ?? suite.name);
    const { models, waivers } = active;
    return { ...active.arm, name: arm.name, pinned: { scope, revision: number, models, waivers } };
  };
  return { ...suite, arms: await Promise.all(suite.arms.map(pin)) };
}
