import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pack } from "tar-stream";
import { runnerPrefix } from "../../runner-image/protocol/channel.ts";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import type { Blobs } from "../store/blobs.ts";
import { hashOf } from "../store/hash.ts";
import type { Engine } from "./engine.ts";
import { CaseImageError } from "./launcher.ts";

type Source = NonNullable<Stage["image"]>;

const buildDeadlineMs = 30 * 60_000;

/** A case's own image with the runner added. Each is built once, and named by what went into it. */
export class CaseImages {
  private readonly images = new Map<string, Promise<string>>();

  constructor(
    private readonly engine: Engine,
    private readonly runnerId: string,
  ) {}

  /** Gives the image's id. */
  get(source: Source, blobs: Blobs): Promise<string> {
    const key = hashOf(source);
    let image = this.images.get(key);
    if (!image) {
      image = this.base(source, blobs).then((base) => this.addRunner(base));
      this.images.set(key, image);
      image.catch(() => this.images.delete(key));
    }
    return image;
  }

  private async base(source: Source, blobs: Blobs): Promise<string> {
    if ("name" in source)
      return this.make(source.name, () => this.engine.docker.pull(withTag(source.name)));
    const file = await blobs.file(source.build);
    return this.build(`sweepyard-case:${source.build.slice(0, 16)}`, () => createReadStream(file));
  }

  private addRunner(base: string): Promise<string> {
    const dockerfile = [
      `FROM ${this.runnerId} AS runner`,
      `FROM ${base}`,
      `COPY --from=runner ${runnerPrefix} ${runnerPrefix}`,
    ].join("\n");
    return this.build(`sweepyard-case:${hashOf({ dockerfile }).slice(0, 16)}`, () => {
      const context = pack();
      context.entry({ name: "Dockerfile" }, dockerfile);
      context.finalize();
      return Readable.from(context);
    });
  }

  private build(name: string, context: () => NodeJS.ReadableStream): Promise<string> {
    const networkmode = process.env.SWEEPYARD_BUILD_NETWORK;
    const options = { t: name, forcerm: true, ...(networkmode && { networkmode }) };
    return this.make(name, (abortSignal) =>
      this.engine.docker.buildImage(context(), { ...options, abortSignal }),
    );
  }

  /** Runs a pull or a build, unless the engine has the image. */
  private async make(
    name: string,
    start: (signal: AbortSignal) => Promise<NodeJS.ReadableStream>,
  ): Promise<string> {
    const found = await this.engine.findImage(name);
    if (found) return found.Id;
    const work = async (signal: AbortSignal) => {
      let recent = "";
      for await (const line of createInterface({ input: await start(signal), signal })) {
        const { stream = "", error }: { stream?: string; error?: string } = JSON.parse(line);
        recent = (recent + stream).slice(-1000);
        if (error) throw new Error(`${recent}${error}`);
      }
      return (await this.engine.docker.getImage(name).inspect()).Id;
    };
    try {
      return await this.engine.call(`get ${name}`, work, buildDeadlineMs);
    } catch (error) {
      await this.engine.ping();
      throw new CaseImageError(
        `The case's image ${name} failed: ${messageOf(Object(error).cause)}`,
      );
    }
  }
}

/** Without a tag, the engine would pull every tag. */
const withTag = (name: string) => (/[:@][^/]*$/.test(name) ? name : `${name}:latest`);
