import { randomUUID } from "node:crypto";
import { runnerPrefix } from "../../runner-image/protocol/channel.ts";
import { type Engine, statusOf } from "./engine.ts";

const label = "sweepyard.runner-volume";
const copyDeadlineMs = 10 * 60_000;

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
  const remove = (name: string) =>
    engine.call("remove a volume", () => docker.getVolume(name).remove());

  const named = (await inspect(pointer))?.Labels?.[label];
  // The engine makes an empty volume, with no label, for a container that names a missing one.
  if (named && (await inspect(named))?.Labels?.[label]) return named;
  if (named) await remove(pointer);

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
  if (winner !== Source) await remove(Source);
  return winner;
}
