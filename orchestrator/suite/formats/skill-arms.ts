import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { type Guidance, guidanceSchema } from "../../../runner-image/protocol/request.ts";
import { Confinement, locate } from "../confinement.ts";
import { Freezer } from "../freezer.ts";
import type { Arm } from "../suite.ts";
import { contains, shown, whereIs } from "../where.ts";
import { additionsFile } from "./additions.ts";
import type { FormatFlag } from "./flags.ts";
import { filesNamed, folderOf, nearestFolder } from "./folders.ts";
import type { Import, SuiteParts } from "./importer.ts";

export const skillFlags: FormatFlag[] = ["ablation", "skill", "promptOnly", "skillMode"];

/** In a rehearsal, an arm plays the script that has its name. */
export function armOf(name: string, guidance: Partial<Guidance> = {}): Arm {
  return { name, guidance: guidanceSchema.parse(guidance), rehearsal: { [name]: 1 } };
}

export interface SkillSuite {
  /** Confined to the skill that holds the suite, or else to the suite's own folder. */
  freezer: Freezer;
  /** The skill's name, and the arms that compare it. Without a skill, a fault has been kept. */
  compare(): Promise<SuiteParts>;
}

/** Some repositories keep their suite at the top, and their one skill further down. */
function onlySkillIn(folder: string): string | undefined {
  const skills = join(folder, "skills");
  const [first, second] = existsSync(skills) ? filesNamed(["SKILL.md"], skills) : [];
  return first && !second && contains(folder, realpathSync(first)) ? dirname(first) : undefined;
}

/** `home` is where the format expects the skill's SKILL.md, if none is found above the cases. */
export function openSkillSuite(source: Import, home: string): SkillSuite {
  const { path, files, blobs, options, findings } = source;
  const holder = nearestFolder(folderOf(path), ["SKILL.md"]) ?? nearestFolder(home, ["SKILL.md"]);
  const freezer = new Freezer(new Confinement(holder ?? folderOf(path), options.allowRead), blobs);
  const where = whereIs(options.skill ? "--skill" : shown(files[0]));
  const skill = options.skill
    ? locate(where, options.skill, "folder")
    : (holder ?? onlySkillIn(home) ?? home);

  async function compare(): Promise<SuiteParts> {
    const withSkill = armOf("with", await guidance());
    if (options.ablation === "none" && !options.promptOnly) {
      return { arms: [withSkill], baseline: "with" };
    }
    const others = [
      ...(options.ablation === "none" ? [] : [armOf("without")]),
      ...(options.promptOnly ? [armOf("prompt-only", { request: options.promptOnly })] : []),
    ];
    return { arms: [...others, withSkill], baseline: others[0]?.name ?? "with" };
  }

  async function guidance(): Promise<Partial<Guidance>> {
    if (!existsSync(join(skill, "SKILL.md"))) {
      const missing = `The skill under test is missing: there is no ${shown(join(skill, "SKILL.md"))}`;
      findings.refuse(where, `${missing}. If it is elsewhere, pass --skill FOLDER.`);
      return {};
    }
    // The agent can read its skill's folder, which must not hold the answers of any suite.
    const tops = files.map((file) => relative(skill, file).split(sep)[0] ?? "");
    const hidden = [...tops, "evals", "eval", additionsFile, "tests/specification.yaml"];
    const secrets = new Set(hidden.map((name) => join(skill, name)));
    const reader = new Freezer(new Confinement(skill), blobs, secrets);
    const here = whereIs(shown(skill), dirname(skill));
    if (options.skillMode === "force") {
      return { system: reader.text(here, join(basename(skill), "SKILL.md")) };
    }
    return { skills: await reader.skills(here, basename(skill), "home") };
  }

  return { freezer, compare };
}
