import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import Docker from "dockerode";
import { pack } from "tar-stream";
import { messageOf, ServiceError } from "../errors.ts";
import { defaultImageName, dockerfile, imageHash, imageSources } from "./name.ts";

export interface BuildOptions {
  baseImage?: string;
  /** Receives the builder's output, line by line. */
  onProgress?: (line: string) => void;
}

/** A step may download for this long without a word. */
const silenceLimitMs = 15 * 60_000;

/** Builds the runner image unless the engine has it, and returns its name. */
export async function buildRunnerImage(options: BuildOptions = {}): Promise<string> {
  const name = defaultImageName();
  try {
    if (!(await hasImage(name))) await build(name, options);
  } catch (error) {
    throw new ServiceError(
      `Docker could not build ${name}: ${messageOf(error)}. Run \`sweepyard doctor\`.`,
      { cause: error },
    );
  }
  return name;
}

export async function hasImage(name: string): Promise<boolean> {
  try {
    await new Docker({ timeout: 60_000 }).getImage(name).inspect();
    return true;
  } catch (error) {
    if ((error as { statusCode?: number }).statusCode === 404) return false;
    throw error;
  }
}

async function build(name: string, options: BuildOptions): Promise<void> {
  const { baseImage = process.env.SWEEPYARD_BASE_IMAGE, onProgress } = options;
  const context = pack();
  for (const [path, content] of imageSources()) context.entry({ name: path }, content);
  context.finalize();

  const docker = new Docker({ timeout: silenceLimitMs });
  const output = await docker.buildImage(Readable.from(context), {
    t: name,
    dockerfile,
    buildargs: baseImage ? { BASE_IMAGE: baseImage } : {},
    labels: { "sweepyard.runner": imageHash() },
    forcerm: true,
    // An engine that only runs sessions needs no bridge, and may have none.
    networkmode: "host",
  });
  for await (const line of createInterface({ input: output })) {
    const message: { stream?: string; error?: string } = JSON.parse(line);
    if (message.error) throw new Error(message.error);
    if (message.stream?.trim()) onProgress?.(message.stream.trimEnd());
  }
}
