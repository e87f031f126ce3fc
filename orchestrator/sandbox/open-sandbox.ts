import type { SandboxKind } from "../settings.ts";
import { requireHostFits } from "./host-fit.ts";
import type { Launcher } from "./launcher.ts";
import { runCommand } from "./run-command.ts";
import { runSession } from "./run-session.ts";
import type { Sandbox } from "./sandbox.ts";

export interface SandboxOptions {
  kind: SandboxKind;
  /** Default: the image that `image build` makes. */
  image?: string;
}

/** Throws a `ServiceError` when the engine does not answer, or lacks the image. */
export async function openSandbox({ kind, image }: SandboxOptions): Promise<Sandbox> {
  const launcher: Launcher =
    kind === "docker"
      ? await (await import("./docker-launcher.ts")).openDockerLauncher(image)
      : (await import("./process-launcher.ts")).openProcessLauncher();
  const running = new Set<Promise<unknown>>();
  function track<Result>(work: Promise<Result>): Promise<Result> {
    running.add(work);
    return work.finally(() => running.delete(work));
  }

  return {
    identity: launcher.identity,
    ping: launcher.ping,
    reap: launcher.reap,
    async runSession(run) {
      requireHostFits(kind, run.request.agent);
      return track(runSession(launcher, run));
    },
    runCommand: (run) => track(runCommand(launcher, run)),
    close: async () => void (await Promise.allSettled(running)),
  };
}
