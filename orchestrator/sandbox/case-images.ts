import { createReadStream } from "node:fs";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import { builderOutput } from "../image/build.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Engine } from "./engine.ts";
import { CaseImageError } from "./launcher.ts";
import { runnerVolume } from "./runner-volume.ts";

type Source = NonNullable<Stage["image"]>;

const buildDeadlineMs = 30 * 60_000;

/** Gets each case's own image once, and the volume that adds the runner to it. */
export class CaseImages {
  private readonly known = new Map<string, Promise<string>>();

  constructor(
    private readonly engine: Engine,
    private readonly runnerId: string,
  ) {}

  async get(source: Source, blobs: Blobs): Promise<{ image: string; volume: string }> {
    const name =
      "name" in source ? withTag(source.name) : `sweepyard-case:${source.build.slice(0, 16)}`;
    const image = await this.once(name, () => this.obtain(name, source, blobs));
    const volume = await this.once("volume", () => runnerVolume(this.engine, this.runnerId));
    return { image, volume };
  }

  /** For when a container would not start: an image or the volume may have been pruned. */
  forget(): void {
    this.known.clear();
  }

  private once(key: string, make: () => Promise<string>): Promise<string> {
    const value = this.known.get(key) ?? make();
    this.known.set(key, value);
    value.catch(() => this.known.delete(key));
    return value;
  }

  private async obtain(name: string, source: Source, blobs: Blobs): Promise<string> {
    const { docker } = this.engine;
    const found = await this.engine.findImage(name);
    if (found) return found.Id;

    const context = "build" in source ? await blobs.file(source.build) : undefined;
    const networkmode = process.env.SWEEPYARD_BUILD_NETWORK;
    const options = { t: name, forcerm: true, ...(networkmode && { networkmode }) };
    let recent = "";
    async function pullOrBuild(abortSignal: AbortSignal) {
      const output = context
        ? await docker.buildImage(createReadStream(context), { ...options, abortSignal })
        : await docker.pull(name, { abortSignal });
      for await (const text of builderOutput(output)) recent = (recent + text).slice(-1000);
      return (await docker.getImage(name).inspect()).Id;
    }
    try {
      return await this.engine.call(`get ${name}`, pullOrBuild, buildDeadlineMs);
    } catch (error) {
      await this.engine.ping();
      throw new CaseImageError(
        `The case's image ${name} failed: ${messageOf(Object(error).cause)}\n${recent}`.trim(),
      );
    }
  }
}

/** Without a tag, the engine would pull every tag. */
const withTag = (name: string) => (/[:@][^/]*$/.test(name) ? name : `${name}:latest`);
