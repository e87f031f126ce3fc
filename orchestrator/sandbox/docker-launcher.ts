import { randomUUID } from "node:crypto";
import type { ContainerCreateOptions } from "dockerode";
import { runnerPrefix } from "../../runner-image/protocol/channel.ts";
import { Excerpt } from "../../runner-image/protocol/excerpt.ts";
import type { Stage } from "../../runner-image/protocol/request.ts";
import { ServiceError } from "../errors.ts";
import { defaultImageName } from "../image/name.ts";
import { CaseImages } from "./case-images.ts";
import { Engine, limitsFault, statusOf } from "./engine.ts";
import type { Instance, Launcher } from "./launcher.ts";
import type { Run } from "./sandbox.ts";

/** On every container of ours, so that `reap` never sees anyone else's. */
const ownLabel = "sweepyard.sandbox";

const exitDeadlineMs = 1000;

const mebibyte = 1024 * 1024;

export async function openDockerLauncher(name = defaultImageName()): Promise<Launcher> {
  const engine = new Engine();
  const { docker } = engine;
  const [runner, info] = await Promise.all([
    engine.findImage(name),
    engine.call("describe itself", () => docker.info()),
  ]);
  const unfit = limitsFault(info);
  if (unfit) throw new ServiceError(unfit);
  const labels = runner?.Config.Labels ?? {};
  if (!runner || !labels["sweepyard.runner"]) {
    const fault = runner ? `${name} is not a runner image` : `Docker lacks the image ${name}`;
    throw new ServiceError(`${fault}. Run \`sweepyard image build\`.`);
  }
  const runnerId = runner.Id;
  const caseImages = new CaseImages(engine, runnerId);

  async function launch(stage: Stage, run: Run): Promise<Instance> {
    const own = stage.image && (await caseImages.get(stage.image, run.blobs));
    const image = own?.image ?? runnerId;
    run.signal.throwIfAborted();
    // Named in advance, so that it can be removed even when the answer to `create` is lost.
    const id = `sweepyard-${randomUUID()}`;
    const container = docker.getContainer(id);
    const stderr = new Excerpt(2000);
    // What is left here is removed by the next `reap`.
    const remove = () => engine.remove(id).catch(() => {});
    try {
      const limits = { ...stage.limits, cpus: Math.min(stage.limits.cpus, info.NCPU) };
      const options = containerOptions(image, own?.volume, { ...stage, limits }, run.labels);
      await engine.call("create a container", (abortSignal) =>
        docker.createContainer({ _query: { name: id }, _body: options, abortSignal } as object),
      );
      const stdio = await engine.attach(id, (text) => stderr.add(text));
      await engine
        .call("start a container", (abortSignal) => container.start({ abortSignal }))
        .catch((error) => {
          stdio.destroy();
          throw error;
        });
      const postMortem = async () => {
        const state = await engine
          .call("inspect a container", (abortSignal) => container.inspect({ abortSignal }))
          .then(
            ({ State }) => State,
            () => undefined,
          );
        const fate = state
          ? `The container is ${state.Status} (${state.ExitCode}).`
          : "Docker has lost the container.";
        return { outOfMemory: state?.OOMKilled === true, detail: `${fate} ${stderr.text}`.trim() };
      };
      // The supervisor exits once its input ends. Killing it would cost the engine a process.
      const exit = (abortSignal: AbortSignal) => container.wait({ abortSignal });
      const end = () => engine.call("await a container", exit, exitDeadlineMs).then(remove, remove);
      return { stdio, image, postMortem, remove: end };
    } catch (error) {
      if (own) caseImages.forget();
      await remove();
      throw error;
    }
  }

  return {
    identity: {
      kind: "docker",
      runner: labels["sweepyard.runner"],
      image: { name, id: runnerId },
      versions: JSON.parse(labels["sweepyard.versions"] ?? "{}"),
    },
    launch,
    ping: engine.ping,
    async reap(isOrphan) {
      const containers = await engine.call("list containers", (abortSignal) =>
        docker.listContainers({ all: true, filters: { label: [ownLabel] }, abortSignal }),
      );
      let removed = 0;
      for (const { Id, Labels } of containers) {
        if (!(await isOrphan(Labels))) continue;
        try {
          await engine.remove(Id);
          removed += 1;
        } catch (error) {
          // Another worker got there first.
          if (statusOf(error) !== 404 && statusOf(error) !== 409) throw error;
        }
      }
      return removed;
    },
  };
}

function containerOptions(
  image: string,
  runnerVolume: string | undefined,
  { limits, root }: Stage,
  labels: Record<string, string>,
): ContainerCreateOptions {
  const memory = Math.round(limits.memoryMb * mebibyte);
  // A little past the limit, so that the supervisor sees it passed and names the cause.
  const largestFile = Math.round((limits.diskMb + 1) * mebibyte);
  return {
    Image: image,
    Entrypoint: [
      `${runnerPrefix}/bin/node`,
      // SIGUSR1 would open a debugger.
      "--disable-sigusr1",
      // The supervisor never uses TLS, but loading `http2` would parse Node's root certificates.
      "--use-openssl-ca",
      `--snapshot-blob=${runnerPrefix}/supervisor.blob`,
    ],
    User: "0:0",
    Labels: { ...labels, [ownLabel]: "1" },
    Healthcheck: { Test: ["NONE"] },
    OpenStdin: true,
    // The supervisor's input then ends when the worker goes, and it exits.
    StdinOnce: true,
    // Skips Docker's network set-up, which is half of a container's cost. Loopback still works.
    NetworkDisabled: true,
    HostConfig: {
      NetworkMode: "none",
      Mounts: runnerVolume
        ? [{ Type: "volume", Source: runnerVolume, Target: runnerPrefix, ReadOnly: true }]
        : [],
      // An init reaps orphans, which would otherwise count against the process limit for ever. With
      // a root agent the supervisor is the first process instead, since nothing inside can kill that.
      Init: !root,
      CapDrop: ["ALL"],
      CapAdd: ["CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID"],
      SecurityOpt: ["no-new-privileges"],
      Memory: memory,
      MemorySwap: memory,
      NanoCpus: Math.round(limits.cpus * 1e9),
      PidsLimit: limits.processes,
      Ulimits: [
        { Name: "fsize", Soft: largestFile, Hard: largestFile },
        { Name: "core", Soft: 0, Hard: 0 },
      ],
      // The channel is the container's output, and must not be written to the engine's disk.
      LogConfig: { Type: "none", Config: {} },
    },
  };
}
