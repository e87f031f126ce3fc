import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Excerpt } from "../../runner-image/protocol/excerpt.ts";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { wire } from "../../runner-image/protocol/wire.ts";
import { InputError } from "../errors.ts";
import { imageHash } from "../image/name.ts";
import { packageRoot } from "../package-root.ts";
import type { Instance, Launcher } from "./launcher.ts";

/** A socket's path holds about 100 characters, and the supervisor adds up to 45. */
const longestTempPath = 55;

const exitDeadlineMs = 5000;

export function openProcessLauncher(): Launcher {
  return {
    identity: {
      kind: "process",
      runner: imageHash(),
      image: null,
      versions: { node: process.versions.node },
    },
    launch,
    ping: async () => {},
    reap: async () => 0,
  };
}

async function launch(stage: Stage): Promise<Instance> {
  if (stage.image) {
    throw new InputError("This case has its own image, so it needs --sandbox docker.");
  }
  const parent = realpathSync(tmpdir());
  const root = mkdtempSync(join(parent.length > longestTempPath ? "/tmp" : parent, "sweepyard-"));
  const child = spawn(process.execPath, [join(packageRoot, "dist/runner/supervisor.cjs"), root], {
    // Ctrl-C at the terminal is for the worker, which then stops the session in good order.
    detached: true,
    env: {
      PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
      GIT_CEILING_DIRECTORIES: root,
    },
  });
  const stderr = new Excerpt(2000);
  child.stderr.setEncoding("utf8").on("data", (text) => stderr.add(text));
  const exited = once(child, "exit").catch((error) => stderr.add(String(error)));

  return {
    stdio: wire(child.stdout, child.stdin),
    image: null,
    postMortem: async () => ({ outOfMemory: false, detail: stderr.text.trim() }),
    async remove() {
      // It kills the agent's processes when its input ends, so a signal is the last resort.
      child.stdin.destroy();
      const deadline = setTimeout(() => child.kill("SIGKILL"), exitDeadlineMs);
      await exited;
      clearTimeout(deadline);
      await rm(root, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
    },
  };
}
