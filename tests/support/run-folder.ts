import { chmodSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stack } from "./stack.ts";

/** Gives the run one folder, and returns what stops any service left in it and removes it. */
export function makeRunFolder(): () => Promise<void> {
  // Others may pass through it, since some tests run a program as another user.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sweepyard-")));
  chmodSync(folder, 0o711);
  process.env.SWEEPYARD_TEST_FOLDER = folder;

  return async () => {
    for (const name of readdirSync(folder)) {
      const state = join(folder, name);
      const hasService = ["redis", "s3", "engine"].some((service) =>
        existsSync(join(state, `${service}.pid`)),
      );
      if (hasService) await stack(state, ["down"]);
    }
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
