import { basename, dirname } from "node:path";
import { freezeChecks, requireKnown } from "../checks.ts";
import type { Freezer } from "../freezer.ts";
import type { Case } from "../suite.ts";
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

export async function freezeCase(draft: CaseDraft, armNames: string[]): Promise<Case> {
  const { id, tags, split, file, place, freezer } = draft;
  const turns = listOf(file.turns);

  const checkDrafts = file.checks.map((written, index) => {
    const { name, type, axis, weight, critical, arms, requires, ...options } = written;
    const here = place.at("checks", index);
    requireKnown(here.at("arms"), "arm", arms, armNames);
    const needs = requires === undefined ? undefined : listOf(requires);
    return { name, type, axis, weight, critical, arms, requires: needs, options, place: here };
  });
  const { checks, watch } = await freezeChecks(checkDrafts, freezer);

  const checkNames = checks.map(({ name }) => name);
  const scripts = place
    .at("scripts")
    .entries(file.scripts)
    .map(([name, { steps, fails }, here]) => {
      requireKnown(here.at("fails"), "check", fails, checkNames);
      return { name, fails, steps: stepsOf(steps, turns.length, here.at("steps"), freezer) };
    });

  const stage = {
    ...(await surroundingsOf(file, place, freezer)),
    turns,
    fixture: await fixtureOf(file, place, freezer),
    github: file.github,
    watch,
  };
  return { id, family: file.family ?? id, split, tags, reps: file.reps, stage, checks, scripts };
}
