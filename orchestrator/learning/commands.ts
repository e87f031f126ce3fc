import { InputError } from "../errors.ts";
import { renderBlocks } from "../report/document.ts";
import { readSweepRows } from "../report/sweep-rows.ts";
import type { StoreOptions } from "../settings.ts";
import type { Store } from "../store/store.ts";
import type { SuiteOptions } from "../suite/options.ts";
import { readPlan } from "../sweep/read.ts";
import { print, printJson, tell } from "../terminal.ts";
import { type Activating, activate } from "./adoption/activation.ts";
import { type Deciding, decide } from "./adoption/decision.ts";
import { exportRevision } from "./adoption/export.ts";
import { type Statement, stateHypothesis } from "./adoption/hypothesis.ts";
import { addOutcome } from "./adoption/outcomes.ts";
import { type Revision, readRevision, rollBack } from "./adoption/revisions.ts";
import { waived } from "./report-notes.ts";
import { freezePolicy, type Policy, readTrust } from "./review/trust.ts";
import { trustSection } from "./review/trust-table.ts";
import { readLoopStatus } from "./status.ts";
import { renderLoopStatus } from "./status-text.ts";

type Json = StoreOptions & { json?: boolean };

export async function next(store: Store, id: string | undefined, { json }: Json) {
  const status = await readLoopStatus(store, id);
  if (json) printJson(status, 2);
  else print(renderLoopStatus(status));
}

export async function trust(
  store: Store,
  id: string | undefined,
  { json, freeze, store: _, ...changes }: Json & Partial<Policy> & { freeze?: boolean },
) {
  if (Boolean(freeze) !== Object.keys(changes).length > 0) {
    throw new InputError("A new policy needs --freeze, and at least one of its four figures.");
  }
  const sweep = id === undefined ? id : await readSweepRows(store, await readPlan(store, id));
  if (freeze) await freezePolicy(store, changes);
  const { policy, graders } = await readTrust(store, sweep);
  if (json) return printJson({ policy, graders }, 2);
  const paragraph =
    `The policy${policy.at ? `, frozen at ${policy.at},` : ""} asks for ${policy.minLabels} ` +
    `labels of each kind within ${policy.days} days, precision of at least ` +
    `${policy.minPrecision} and misses of at most ${policy.maxMisses}, each across its interval.`;
  print(renderBlocks([{ paragraph }, ...trustSection("Graders", graders)], "text"));
  if (graders.length === 0) tell("Nothing is labelled yet. `sweepyard view` has the queue.");
}

export async function hypothesis(store: Store, name: string, fields: Omit<Statement, "name">) {
  await stateHypothesis(store, { ...fields, name });
  tell(`The hypothesis is frozen. Next: sweepyard run PATH --hypothesis ${name}`);
}

export async function decideOn(store: Store, id: string, choice: Deciding["choice"], on: Deciding) {
  const { arm, scope } = await decide(store, id, { ...on, choice });
  tell(`Recorded: ${choice} ${arm} for ${scope}. That changes no revision.`);
  tell(`Next: ${(await readLoopStatus(store, id)).next}`);
}

function announce({ scope, number, active }: Revision): void {
  print(`${scope} is at revision ${number}: ${active.arm.name} of ${active.sweep}.`);
  if (active.waivers.length > 0) print(waived(active.waivers).trim());
}

export async function activateOn(
  store: Store,
  id: string,
  path: string | undefined,
  options: Activating & SuiteOptions,
) {
  const { loadSuite } = await import("../suite/load.ts");
  const loaded = path === undefined ? undefined : await loadSuite(path, options);
  loaded?.blobs.close();
  announce(await activate(store, id, { ...options, suite: loaded?.suite }));
}

export async function rollback(
  store: Store,
  scope: string,
  { expectRevision, reason }: { expectRevision: number; reason: string },
) {
  announce(await rollBack(store, scope, expectRevision, reason));
}

export async function exportTo(
  store: Store,
  scope: string,
  folder: string,
  options: { revision?: number },
) {
  const revision = await readRevision(store, scope, options.revision);
  print((await exportRevision(store, revision, folder)).join("\n"));
  tell(`Wrote revision ${revision.number} of ${scope} to ${folder}.`);
}

export async function outcome(
  store: Store,
  scope: string,
  revision: number,
  kind: string,
  { evidence }: { evidence: string },
) {
  await addOutcome(store, { scope, revision, kind, evidence });
  tell(`Recorded against revision ${revision} of ${scope}. An outcome rolls nothing back.`);
}
