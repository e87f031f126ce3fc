import { createReadStream } from "node:fs";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import { builderOutput, faultInStep } from "../image/builder.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Engine } from "./engine.ts";
import { CaseImageError } from "./launcher.ts";
import { runnerVolume } from "./runner-volume.ts";

type Source = NonNullable<Stage["image"]>;

const buildDeadlineMs = 30 * 60_000;

const offlineAdvice =
  "The build had no network. If it needs one and you trust it, " +
  "set SWEEPYARD_BUILD_NETWORK=default where the sessions run.";
const pullAdvice = "If its registry needs a login, `docker pull` it where the sessions run.";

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
    // Another release may prune it between two sessions, so the next one looks again.
    this.known.delete("volume");
    return { image, volume };
  }

  /** For when a container would not start: an image may have been pruned. */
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
    // A build is outside the case's list of hosts, and could reach Redis or a cloud's credentials.
    const networkmode = process.env.SWEEPYARD_BUILD_NETWORK || "none";
    let recent = "";
    async function pullOrBuild(abortSignal: AbortSignal): Promise<string> {
      const options = { forcerm: true, networkmode, abortSignal };
      const output = context
        ? await docker.buildImage(createReadStream(context), options)
        : await docker.pull(name, { abortSignal });
      let made = name;
      for await (const { stream = "", aux } of builderOutput(output)) {
        recent = (recent + stream).slice(-1000);
        const fault = faultInStep(stream, networkmode);
        if (fault) throw new Error(fault);
        made = aux?.ID ?? made;
      }
      // Named only now, since a build that was refused may have finished all the same.
      if (context) await docker.getImage(made).tag({ repo: name });
      return (await docker.getImage(name).inspect()).Id;
    }
    try {
      return await this.engine.call(`get ${name}`, pullOrBuild, buildDeadlineMs);
    } catch (error) {
      await this.engine.ping();
      const offline = networkmode === "none" ? offlineAdvice : "";
      const advice = context ? offline : pullAdvice;
      const cause = messageOf(Object(error).cause);
      throw new CaseImageError(
        [`The case's image ${name} failed: ${cause}`, advice, recent].filter(Boolean).join("\n"),
      );
    }
  }
}

/** Without a tag, the engine would pull every tag. */
const withTag = (name: string) => (/[:@][^/]*$/.test(name) ? name : `${name}:latest`);
