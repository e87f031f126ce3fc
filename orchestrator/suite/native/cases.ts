import { basename, dirname } from "node:path";
import { type CheckDraft, freezeChecks, requireKnown } from "../checks.ts";
import type { Freezer } from "../freezer.ts";
import type { Case, Check, Script } from "../suite.ts";
import type { Where } from "../where.ts";
import type { YamlPlace } from "../yaml.ts";
import { type CaseFile, caseFileSchema } from "./case-file.ts";
import { listOf, nameField } from "./fields.ts";
import { fixtureOf } from "./repository.ts";
import { stepsOf, surroundingsOf } from "./stage.ts";

/** A case that has been validated, and not yet frozen. */
export interface CaseDraft extends Pick<Case, "id" | "tags" | "split"> {
  file: CaseFile;
  place: YamlPlace;
  freezer: Freezer;
}

export function readCase(path: string, where: Where, freezer: Freezer): CaseDraft {
  const place = freezer.yaml(where, path);
  freezer.secrets.add(place.folder);
  const file = place.parse(caseFileSchema);
  // macOS and Linux spell an accent in a folder's name differently.
  const id = basename(dirname(path)).normalize();
  const [fault] = nameField.safeParse(id).error?.issues ?? [];
  if (fault) throw place.error(`The folder's name cannot be a case's id. ${fault.message}.`);
  return { id, tags: file.tags, split: file.split, file, place, freezer };
}

/** `place` is the mapping that has the key `checks`. */
export function checkDraftsOf(written: CaseFile["checks"], place: YamlPlace): CheckDraft[] {
  return written.map(
    ({ name, type, axis, weight, critical, arms, requires, ...options }, index) => {
      const needs = requires === undefined ? undefined : listOf(requires);
      const here = place.at("checks", index);
      return { name, type, axis, weight, critical, arms, requires: needs, options, place: here };
    },
  );
}

/** `place` is the mapping that has the key `scripts`. */
export function scriptsOf(
  written: CaseFile["scripts"],
  place: YamlPlace,
  checks: Check[],
  turns: number,
  freezer: Freezer,
): Script[] {
  const checkNames = checks.map(({ name }) => name);
  return place
    .at("scripts")
    .entries(written)
    .map(([name, { steps, fails }, here]) => {
      requireKnown(here.at("fails"), "check", fails, checkNames);
      return { name, fails, steps: stepsOf(steps, turns, here.at("steps"), freezer) };
    });
}

export async function freezeCase(draft: CaseDraft, armNames: string[]): Promise<Case> {
  const { id, tags, split, file, place, freezer } = draft;
  const turns = listOf(file.turns);

  const drafts = checkDraftsOf(file.checks, place);
  for (const check of drafts) requireKnown(check.place.at("arms"), "arm", check.arms, armNames);
  const { checks, watch } = await freezeChecks(drafts, freezer);
  const scripts = scriptsOf(file.scripts, place, checks, turns.length, freezer);

  const stage = {
    ...(await surroundingsOf(file, place, freezer)),
    turns,
    fixture: await fixtureOf(file, place, freezer),
    github: file.github,
    watch,
  };
  return { id, family: file.family ?? id, split, tags, reps: file.reps, stage, checks, scripts };
}
