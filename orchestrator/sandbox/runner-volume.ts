import { randomUUID } from "node:crypto";
import { runnerPrefix } from "../../runner-image/protocol/channel.ts";
import { type Engine, statusOf } from "./engine.ts";

const label = "sweepyard.runner-volume";
const copyDeadlineMs = 10 * 60_000;
/** Two releases that run on one engine would otherwise keep removing each other's. */
const youngMs = 24 * 3_600_000;

function removeVolume(engine: Engine, name: string): Promise<unknown> {
  return engine.call("remove a volume", () => engine.docker.getVolume(name).remove());
}

/** Removes the runner volumes that are over a day old. The engine keeps one that is mounted. */
export async function pruneVolumes(engine: Engine): Promise<void> {
  const { Volumes } = await engine.call("list volumes", (abortSignal) =>
    engine.docker.listVolumes({ filters: { label: [label] }, abortSignal }),
  );
  const old = Volumes.filter((each) => Date.now() - Date.parse(Object(each).CreatedAt) > youngMs);
  for (const { Name, Labels } of old) {
    const full = Labels[label] ?? Name;
    // The full one goes first, so that one in use keeps the volume that names it.
    const isGone = await removeVolume(engine, full).then(
      () => true,
      (error) => statusOf(error) === 404,
    );
    if (isGone && Name !== full) await removeVolume(engine, Name).catch(() => {});
  }
}

/**
 * Gives the name of a volume that holds the runner and its programs. Every case's image mounts this
 * one copy read-only, where a layer would cost a gigabyte for each image.
 *
 * A volume cannot be marked once it is full, so a second, empty one names it. The engine lets only
 * one worker create that, and no worker sees a copy that is half done.
 */
export async function runnerVolume(engine: Engine, runnerId: string): Promise<string> {
  const { docker } = engine;
  const pointer = `sweepyard-runner-${runnerId.slice(-16)}`;
  const inspect = (name: string) =>
    engine
      .call("inspect a volume", () => docker.getVolume(name).inspect())
      .catch((error) => (statusOf(error) === 404 ? undefined : Promise.reject(error)));

  const named = (await inspect(pointer))?.Labels?.[label];
  // The engine makes an empty volume, with no label, for a container that names a missing one.
  if (named && (await inspect(named))?.Labels?.[label]) return named;
  if (named) await removeVolume(engine, pointer);
  await pruneVolumes(engine);

  const Source = `${pointer}-${randomUUID().slice(0, 8)}`;
  const Labels = { [label]: Source };
  await engine.call("create a volume", () => docker.createVolume({ Name: Source, Labels }));
  // Creating a container fills its empty volume from its image.
  const HostConfig = { Mounts: [{ Type: "volume" as const, Source, Target: runnerPrefix }] };
  const create = () => docker.createContainer({ Image: runnerId, HostConfig });
  await engine.remove(
    (await engine.call("copy the runner to a volume", create, copyDeadlineMs)).id,
  );
  await engine.call("create a volume", () => docker.createVolume({ Name: pointer, Labels }));

  const winner = (await inspect(pointer))?.Labels?.[label] ?? Source;
  if (winner !== Source) await removeVolume(engine, Source);
  return winner;
}
