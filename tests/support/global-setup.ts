import { execFileSync } from "node:child_process";
import { makeRunFolder } from "./run-folder.ts";

export default function setUp() {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
  return makeRunFolder();
}
