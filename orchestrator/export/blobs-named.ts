import { hashSchema } from "../../runner-image/protocol/request.ts";
import type { Plan } from "../plan/plan.ts";
import { readGrading } from "../scoring/grading.ts";
import { distinct } from "../stats/lists.ts";
import type { Store } from "../store/store.ts";
import { readPreparations } from "../sweep/preparations.ts";

const treeFields = new Set(["tree", "home", "workspace", "build"]);

/** These hold what users wrote, where a string that looks like a hash names no blob. */
const freeFields = new Set(["options", "env", "steps", "github"]);

function treesIn(value: unknown, field = "", parent = ""): string[] {
  if (typeof value === "string") {
    const namesTree = treeFields.has(field) || parent === "inputs";
    return namesTree && hashSchema.safeParse(value).success ? [value] : [];
  }
  if (typeof value !== "object" || value === null || freeFields.has(field)) return [];
  return Object.entries(value).flatMap(([name, member]) => treesIn(member, name, field));
}

/** The hashes of the frozen inputs that a sweep runs and grades with. */
export async function blobsNamedBy(store: Store, plan: Plan): Promise<string[]> {
  const records = await Promise.all([readGrading(store, plan), readPreparations(store, plan)]);
  return distinct(treesIn([plan, ...records]));
}
