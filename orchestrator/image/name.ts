import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../package-root.ts";

export const dockerfile = "Dockerfile.runner";

/** All that the image is built from, by its path in the package. */
export function imageSources(): Map<string, Buffer> {
  const bundles = readdirSync(join(packageRoot, "dist/runner")).sort();
  const paths = [dockerfile, ...bundles.map((name) => `dist/runner/${name}`)];
  return new Map(paths.map((path) => [path, readFileSync(join(packageRoot, path))]));
}

export function imageHash(): string {
  const hash = createHash("sha256");
  for (const [path, content] of imageSources()) {
    hash.update(`${path}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex").slice(0, 16);
}

/** Named by content, so that two versions of Sweepyard on one engine never use each other's. */
export function defaultImageName(): string {
  return `sweepyard-runner:${imageHash()}`;
}
