import { basename, dirname } from "node:path";
import type { GateRules } from "../../../stats/gate-rules.ts";
import { requireKnown } from "../../checks.ts";
import type { Case } from "../../suite.ts";
import { shown, whereIs } from "../../where.ts";
import { onlyFile } from "../folders.ts";
import type { Import, Importer, ListedCase, ListedSuite } from "../importer.ts";
import { openSkillSuite, skillFlags } from "../skill-arms.ts";
import { gatesOf } from "./gates.ts";
import {
  headingSchema,
  type Scenario,
  scenarioSchema,
  specificationSchema,
} from "./specification.ts";
import { workspaceOf } from "./workspace.ts";

function criteriaOf({ title, checklist }: Scenario, persona: string): string {
  return [
    `The agent is meant to be ${persona.trim()}`,
    `The scenario is "${title}". Every one of these must hold:`,
    ...checklist.map((item) => `- ${item}`),
  ].join("\n");
}

function open(source: Import): ListedSuite {
  const file = onlyFile(source);
  const folder = dirname(file);
  const home = basename(folder) === "tests" ? dirname(folder) : folder;
  const { freezer, compare } = openSkillSuite(source, home);
  freezer.secrets.add(folder);
  const root = freezer.yaml(whereIs(shown(file)), file);
  const specification = root.parse(specificationSchema);
  const casePassRates: Record<string, number> = {};

  const cases = specification.scenarios.map((_, index): ListedCase => {
    const place = root.at("scenarios", index);
    const { id, critical } = place.parse(headingSchema);
    async function read() {
      const scenario = place.parse(scenarioSchema);
      const { turns, reps, pass_threshold } = scenario;
      if (pass_threshold !== undefined) casePassRates[id] = pass_threshold;
      const gates = gatesOf(scenario, place);
      const criteria = criteriaOf(scenario, specification.judge_persona);
      const options = { criteria, show: ["transcript", "diff"] };
      const requires = gates.map(({ name }) => name);
      const checks = [...gates, { name: "checklist", type: "judge", options, requires, place }];
      return { reps, checks, stage: { turns, ...(await workspaceOf(scenario, place, freezer)) } };
    }
    const isCritical = critical || specification.critical.includes(id);
    return { id, tags: isCritical ? ["critical"] : [], split: "public", where: place, read };
  });
  const ids = cases.map(({ id }) => id);
  requireKnown(root.at("critical"), "scenario", specification.critical, ids);

  function shipBar(run: Case[]): GateRules | undefined {
    const { total, min_pass, no_critical_fail } = specification.ship_bar;
    if (total > cases.length) {
      throw root.at("ship_bar", "total").error(`There are only ${cases.length} scenarios.`);
    }
    if (run.length < cases.length) return undefined;
    const critical = run.filter(({ tags }) => tags.includes("critical")).map(({ id }) => id);
    return {
      arms: ["with"],
      minCases: min_pass,
      complete: true,
      casePassRates: { ...casePassRates, ...Object.fromEntries(critical.map((id) => [id, 1])) },
      criticalCases: no_critical_fail ? critical : [],
      // The format's B series tests the skill under pressure, and none of it may fail.
      requiredCases: ids.filter((id) => /^b/i.test(id)),
    };
  }

  const finish = async (run: Case[]) => ({ ...(await compare()), gate: shipBar(run) });
  return { name: specification.skill, folder, freezer, cases, finish };
}

export const skillHarness: Importer = {
  origin: "skill-harness",
  names: ["specification.yaml"],
  files: "a skill's tests/specification.yaml",
  flags: skillFlags,
  host: "pi",
  open,
};
