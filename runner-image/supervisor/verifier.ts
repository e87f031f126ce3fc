import { rmSync } from "node:fs";
import { Excerpt } from "../protocol/excerpt.ts";
import type { Outcome } from "../protocol/outcome.ts";
import { bashScript } from "./processes.ts";
import type { Room } from "./room.ts";

/** For tasks whose result is the whole container. The worker gives out the tests only now. */
export async function runVerifier(room: Room): Promise<Outcome["verifier"]> {
  const { verifier } = room.stage;
  if (!verifier || ["stopped", "setup-failed"].includes(room.ending?.end ?? "")) return undefined;
  for (const path of ["/tests", "/logs/verifier"]) {
    rmSync(room.pathOf(path), { recursive: true, force: true });
  }
  const logs = room.folderAt("/logs/verifier");
  await room.lay(verifier.tests, room.folderAt("/tests"));

  const output = new Excerpt();
  const add = (text: string) => output.add(text);
  const exitCode = await room.processes.run({
    argv: bashScript('bash "$SWEEPYARD_ROOT/tests/test.sh"'),
    cwd: room.cwd,
    env: { ...room.env, ...verifier.env },
    deadlineMs: verifier.timeoutMs,
    onStdout: add,
    onStderr: add,
  });
  await room.processes.killAll();
  const [rewardJson, rewardText] = ["reward.json", "reward.txt"].map((name) =>
    logs.read(name)?.slice(0, 64 * 1024),
  );
  return { exitCode, output: output.text, rewardJson, rewardText };
}
