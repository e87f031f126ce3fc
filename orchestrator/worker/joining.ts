import pMap from "p-map";
import * as z from "zod";
import { protocolVersion } from "../../runner-image/protocol/request.ts";
import type { Plan } from "../plan/plan.ts";
import type { SandboxIdentity } from "../sandbox/sandbox.ts";
import { hashOf } from "../store/hash.ts";
import { sweepPrefix } from "../store/layout.ts";
import { readRecord } from "../store/records.ts";
import type { Launch } from "../sweep/state.ts";
import type { Yard } from "../sweep/yard.ts";

/** An image that has been let into a sweep. */
const runnerSchema = z.object({
  format: z.literal(1),
  runner: z.string(),
  versions: z.record(z.string(), z.string()),
  image: z.object({ name: z.string(), id: z.string() }).nullable(),
});
type Runner = z.infer<typeof runnerSchema>;

/** One release built on two machines has two ids, and one image may have two names. */
function isSame(a: Runner, b: Runner): boolean {
  if (a.image && a.image.id === b.image?.id) return true;
  const alike = a.runner === b.runner && hashOf(a.versions) === hashOf(b.versions);
  return alike && a.image?.name === b.image?.name;
}

function describe({ image, runner }: Runner): string {
  return `${image?.name ?? "the process sandbox"} (runner ${runner})`;
}

/** Why this worker may not run the sweep's sessions, if it may not. The first to ask sets the image. */
export async function refusalToJoin(
  { store, board }: Yard,
  plan: Plan,
  launch: Launch,
  { kind, runner, versions, image }: SandboxIdentity,
): Promise<string | undefined> {
  if (plan.protocol !== protocolVersion) {
    return `The sweep speaks protocol ${plan.protocol}, and this worker ${protocolVersion}.`;
  }
  if (plan.sandbox !== kind) return `The sweep needs --sandbox ${plan.sandbox}.`;
  if (launch.image && image && ![image.name, image.id].includes(launch.image)) {
    return `The sweep asks for the image ${launch.image}, and this worker has ${image.name}.`;
  }

  const mine: Runner = { format: 1, runner, versions, image };
  const prefix = sweepPrefix(plan.id, "runners");
  const stored = await pMap(await store.list(prefix), (key) =>
    readRecord(store, key, runnerSchema),
  );
  const admitted = stored.filter((record) => record !== undefined);
  if (admitted.some((other) => isSame(other, mine))) return undefined;
  if (admitted.length === 0) {
    await board.notes.claim("first-runner", launch.id, JSON.stringify(mine), 10 * board.lockMs);
    const first = (await board.notes.get("first-runner", launch.id)) ?? JSON.stringify(mine);
    admitted.push(runnerSchema.parse(JSON.parse(first)));
  }
  if (!launch.anyImage && !admitted.some((other) => isSame(other, mine))) {
    return (
      `The sweep runs on ${admitted.map(describe).join(" and ")}, and this worker has ` +
      `${describe(mine)}. To mix them: sweepyard resume ${plan.id} --any-image`
    );
  }
  await store.put(`${prefix}${hashOf(mine).slice(0, 16)}.json`, JSON.stringify(mine));
  return undefined;
}
