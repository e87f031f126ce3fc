import { Readable } from "node:stream";
import { pack } from "tar-stream";
import { Engine } from "../sandbox/engine.ts";
import { builderOutput } from "./builder.ts";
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
      buildargs: { ...proxySettings(), ...(baseImage && { BASE_IMAGE: baseImage }) },
      labels: { "sweepyard.runner": imageHash() },
      forcerm: true,
      // An engine that only runs sessions needs no bridge, and may have none.
      networkmode: "host",
      abortSignal,
    });
    for await (const { stream } of builderOutput(output)) {
      if (stream?.trim()) onProgress?.(stream.trimEnd());
    }
  };
  await engine.call(`build ${name}`, build, buildDeadlineMs);
  return name;
}

/** The builder gives these to each step, and keeps them out of the image and its history. */
function proxySettings(): Record<string, string> {
  const settings = ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => {
    const value = process.env[name] || process.env[name.toUpperCase()];
    return value ? [name, name.toUpperCase()].map((spelling) => [spelling, value]) : [];
  });
  return Object.fromEntries(settings);
}

function buildContext(): Readable {
  const context = pack();
  for (const [path, content] of imageSources()) context.entry({ name: path }, content);
  context.finalize();
  return Readable.from(context);
}
