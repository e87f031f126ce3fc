import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pack } from "tar-stream";
import { Engine } from "../sandbox/engine.ts";
import { defaultImageName, dockerfile, imageHash, imageSources } from "./name.ts";

export interface BuildOptions {
  /** Default: SWEEPYARD_BASE_IMAGE, or else the Dockerfile's own. */
  baseImage?: string;
  /** Receives the builder's output, line by line. */
  onProgress?: (line: string) => void;
}

const buildDeadlineMs = 60 * 60_000;

/** Builds the runner image unless the engine has it, and returns its name. */
export async function buildRunnerImage(options: BuildOptions = {}): Promise<string> {
  const { baseImage = process.env.SWEEPYARD_BASE_IMAGE, onProgress } = options;
  const engine = new Engine();
  const name = defaultImageName();
  if (await engine.findImage(name)) return name;

  const build = async (abortSignal: AbortSignal): Promise<void> => {
    const output = await engine.docker.buildImage(buildContext(), {
      t: name,
      dockerfile,
      buildargs: baseImage ? { BASE_IMAGE: baseImage } : {},
      labels: { "sweepyard.runner": imageHash() },
      forcerm: true,
      // An engine that only runs sessions needs no bridge, and may have none.
      networkmode: "host",
      abortSignal,
    });
    for await (const text of builderOutput(output)) {
      if (text.trim()) onProgress?.(text.trimEnd());
    }
  };
  await engine.call(`build ${name}`, build, buildDeadlineMs);
  return name;
}

/** The engine answers a build or a pull with 200, and tells of a failure only in the body. */
export async function* builderOutput(input: NodeJS.ReadableStream): AsyncGenerator<string> {
  for await (const line of createInterface({ input })) {
    const { stream = "", error }: { stream?: string; error?: string } = JSON.parse(line);
    if (error) throw new Error(error);
    yield stream;
  }
}

function buildContext(): Readable {
  const context = pack();
  for (const [path, content] of imageSources()) context.entry({ name: path }, content);
  context.finalize();
  return Readable.from(context);
}
