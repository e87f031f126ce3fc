import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** This file and every built chunk sit one folder below package.json. */
export const packageRoot = dirname(dirname(fileURLToPath(import.meta.url)));

export const productVersion: string = createRequire(import.meta.url)("../package.json").version;
