import type { Stage, Step } from "../../../runner-image/protocol/request.ts";
import { defaultLimits } from "../agent.ts";
import { innerPath } from "../files.ts";
import type { Freezer } from "../freezer.ts";
import type { YamlPlace } from "../yaml.ts";
import type { SandboxFields, StepField } from "./fields.ts";

type Surroundings = Pick<Stage, "setup" | "extras" | "env" | "network" | "image" | "limits">;

async function imageOf(
  image: SandboxFields["image"],
  place: YamlPlace,
  freezer: Freezer,
): Promise<Stage["image"]> {
  if (typeof image !== "object") return image === undefined ? undefined : { name: image };
  freezer.confinement.path(place, `${image.build}/Dockerfile`, "file");
  return { build: await freezer.buildContext(place, image.build) };
}

export async function surroundingsOf(
  fields: SandboxFields,
  place: YamlPlace,
  freezer: Freezer,
): Promise<Surroundings> {
  const { setup, env = {}, network = [], timeout, maxTurns } = fields;
  return {
    setup: typeof setup === "object" ? freezer.text(place.at("setup"), setup.file) : setup,
    extras: [],
    env,
    network,
    image: await imageOf(fields.image, place.at("image"), freezer),
    limits: {
      ...defaultLimits,
      ...fields.limits,
      timeoutMs: timeout ?? defaultLimits.timeoutMs,
      maxTurns: maxTurns ?? defaultLimits.maxTurns,
    },
  };
}

export function stepsOf(
  written: StepField[],
  turns: number,
  place: YamlPlace,
  freezer: Freezer,
): Step[] {
  const replies = written.filter((step) => "say" in step).length;
  if (replies !== turns) {
    throw place.error(`Each turn ends with one say. Turns: ${turns}. Steps with say: ${replies}.`);
  }
  return written.map((step, index): Step => {
    const here = place.at(index);
    if (index === written.length - 1 && !("say" in step)) {
      throw here.error("This step would never play, as it follows the last say.");
    }
    if (!("write" in step)) return step;
    const content = "from" in step ? freezer.text(here.at("from"), step.from) : step.content;
    return { write: innerPath(step.write, here), content };
  });
}
