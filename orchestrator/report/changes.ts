import * as z from "zod";
import { listed } from "../stats/figures.ts";
import { distinct, groupBy } from "../stats/lists.ts";
import { keyOf, type Row } from "../stats/rows.ts";
import { hashOf } from "../store/hash.ts";
import { hostVersionsOf, stageHashOf } from "./scope.ts";
import type { SweepRows } from "./sweep-rows.ts";

/** One way in which two sweeps differ. */
export const changeSchema = z.object({
  kind: z.enum(["cases", "graders", "hosts", "arms", "images"]),
  text: z.string(),
});
export type Change = z.infer<typeof changeSchema>;

/** For each kind, each thing's name with a value that changes when the thing does. */
export type Inputs = Record<Change["kind"], Map<string, string>>;

function gradersOf({ plan, cases, counted, verdicts }: SweepRows): Map<string, string> {
  const byCase = groupBy(counted, (receipt) => receipt.case);
  const graders = [...cases].flatMap(([id, { checks, liveJudge }]) => {
    const given = byCase.get(id)?.flatMap((receipt) => verdicts.get(receipt.id) ?? []) ?? [];
    return checks.map(({ check, options }): [string, string] => {
      const versions = given.flatMap((one) => (one.check.name === check.name && one.version) || []);
      const version = Math.max(1, ...distinct(versions));
      return [`${id}/${check.name}`, hashOf({ ...check, options, version, liveJudge })];
    });
  });
  return new Map([...graders, ["onCurtailed", plan.onCurtailed]]);
}

export function inputsOf(sweep: SweepRows): Inputs {
  const { plan, counted } = sweep;
  const byModel = groupBy(counted, ({ model }) => model);
  const hosts = plan.models.map(({ name, provider, ...model }): [string, string] => {
    const settings = Object.entries(model).map(([key, value]) => `${key} ${value}`);
    const versions = hostVersionsOf(byModel.get(name)).map((version) => `version ${version}`);
    return [name, [...settings, ...versions, ...(plan.rehearse ? ["rehearsed"] : [])].join(", ")];
  });
  const images = distinct(counted.flatMap(({ versions }) => versions.image ?? [])).sort();
  return {
    cases: new Map(
      plan.cases.map(({ id, family, split, stage }) => [
        id,
        hashOf({ family, split, stage: stageHashOf(stage) }),
      ]),
    ),
    graders: gradersOf(sweep),
    hosts: new Map(hosts),
    arms: new Map(plan.arms.map((arm) => [arm.name, hashOf(arm)])),
    images: new Map([["the sandbox's image", images.join()]]),
  };
}

/** A rows file shows only its names, and how they are grouped and weighted. */
export function inputsOfRows(rows: readonly Row[]): Inputs {
  const listing = (entryOf: (row: Row) => [string, string]) => new Map(rows.map(entryOf));
  const scripted = new Set(rows.flatMap((row) => (row.scripted ? row.model : [])));
  return {
    cases: listing((row) => [row.case, keyOf(row.family, row.split)]),
    graders: listing((row) => [`${row.case}/${row.check}`, keyOf(row.axis, row.weight)]),
    hosts: listing(({ model }) => [model, scripted.has(model) ? "scripted" : "not scripted"]),
    arms: listing((row) => [row.arm, ""]),
    images: new Map(),
  };
}

const nouns = {
  cases: "Cases",
  graders: "Checks",
  hosts: "Models",
  arms: "Arms",
  images: "Images",
};

export function changesBetween(before: Inputs, after: Inputs): Change[] {
  return changeSchema.shape.kind.options.flatMap((kind) => {
    const [was, is] = [before[kind], after[kind]];
    const changed = [...is.keys()].filter(
      (name) => was.has(name) && was.get(name) !== is.get(name),
    );
    const names = {
      added: [...is.keys()].filter((name) => !was.has(name)),
      removed: [...was.keys()].filter((name) => !is.has(name)),
      changed: changed.map((name) =>
        kind === "hosts" ? `${name} (was ${was.get(name)}; is ${is.get(name)})` : name,
      ),
    };
    return Object.entries(names)
      .filter(([, some]) => some.length > 0)
      .map(([how, some]) => ({ kind, text: `${nouns[kind]} ${how}: ${listed(some)}.` }));
  });
}

/** A changed arm is what sweeps are compared for, and a new image comes with every release. */
export function spoilsComparison({ kind }: Change): boolean {
  return kind !== "arms" && kind !== "images";
}

export function describeChanges(earlier: string | undefined, changes: Change[]): string[] {
  return changes.map(({ text }) => `Since ${earlier}: ${text}`);
}
