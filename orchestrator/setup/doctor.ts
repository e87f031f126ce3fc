import { constants, existsSync } from "node:fs";
import { access, stat } from "node:fs/promises";
import { dirname, isAbsolute } from "node:path";
import type { Provider } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import { endpointFor } from "../gateway/endpoint.ts";
import { defaultImageName } from "../image/name.ts";
import { connectRedis, redisAddress, redisCall, refuseUnfitRedis } from "../queue/redis.ts";
import { Engine, limitsFault } from "../sandbox/engine.ts";
import { sweepsPrefix } from "../store/layout.ts";
import { withStore } from "../store/store.ts";

export interface DoctorOptions {
  store: string;
  redis?: string;
  image?: string;
}

export interface Finding {
  part: string;
  /** A `note` is something that only some sweeps need. */
  state: "ok" | "note" | "fault";
  /** What was found, and how to fix it if it is not `ok`. */
  detail: string;
}

type Result = Omit<Finding, "part">;

const ok = (detail: string): Result => ({ state: "ok", detail });
const note = (detail: string): Result => ({ state: "note", detail });
const fault = (detail: string): Result => ({ state: "fault", detail });

export function examine(options: DoctorOptions): Promise<Finding[]> {
  const engine = examineEngine();
  const results = {
    engine,
    image: engine.then(({ state }) =>
      state === "fault" ? note("Not tested without an engine.") : examineImage(options.image),
    ),
    redis: examineRedis(options.redis),
    store: examineStore(options.store),
    anthropic: examineKey("anthropic"),
    openai: examineKey("openai"),
  };
  return Promise.all(
    Object.entries(results).map(async ([part, result]) => ({
      part,
      ...(await result.catch((error) => fault(messageOf(error)))),
    })),
  );
}

export function describeFinding({ state, part, detail }: Finding): string {
  return `${state.padEnd(7)}${part.padEnd(11)}${detail}`;
}

async function examineEngine(): Promise<Result> {
  try {
    const engine = new Engine();
    const info = await engine.call("answer", () => engine.docker.info(), 10_000);
    const unfit = limitsFault(info);
    return unfit ? fault(unfit) : ok(`Docker ${info.ServerVersion}`);
  } catch (error) {
    return fault(
      `Docker does not answer: ${messageOf(Object(error).cause ?? error)}. Start it, or set DOCKER_HOST. ` +
        "If access was denied, join the docker group.",
    );
  }
}

async function examineImage(chosen?: string): Promise<Result> {
  const name = chosen ?? defaultImageName();
  if (await new Engine().findImage(name)) return ok(name);
  const fix = chosen ? "Pull it, or unset SWEEPYARD_IMAGE" : "Run `sweepyard image build`";
  return fault(`The engine does not have ${name}. ${fix}.`);
}

async function examineRedis(url?: string): Promise<Result> {
  if (!url) return ok("None is set, so sweeps run in one process.");
  const redis = await connectRedis(url);
  try {
    await refuseUnfitRedis(redis);
    if (/^aof_enabled:1/m.test(await redisCall(redis.info("persistence")))) {
      return ok(`${redisAddress(url)}, persistent and with no eviction`);
    }
    return note(`${redisAddress(url)} may lose its queue in a restart. Set appendonly to yes.`);
  } finally {
    redis.disconnect();
  }
}

function examineStore(location: string): Promise<Result> {
  return withStore(location, async (store) => {
    if (isAbsolute(store.location)) return examineFolder(store.location);
    // A store never deletes, so every run writes the same object.
    await store.folders(sweepsPrefix);
    await store.put("doctor.txt", "Written by `sweepyard doctor`.\n");
    if (await store.get("doctor.txt"))
      return ok(`${store.location} can be listed, written and read`);
    return fault(`${store.location} lost an object at once. Use a strongly consistent server.`);
  });
}

async function examineFolder(folder: string): Promise<Result> {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const fix = "Choose another folder with --store or SWEEPYARD_STORE.";
  if (!(await stat(nearest)).isDirectory()) return fault(`${nearest} is a file. ${fix}`);
  return access(nearest, constants.W_OK).then(
    () => ok(`${folder} can be written`),
    () => fault(`${nearest} cannot be written. ${fix}`),
  );
}

/** A missing key is no fault: a sweep needs only its own providers', and only on its workers. */
async function examineKey(provider: Provider): Promise<Result> {
  const endpoint = endpointFor({}, provider, process.env);
  if (typeof endpoint === "string") return note(endpoint);
  return ok(`${endpoint.keyName} is set, for ${endpoint.baseUrl.host}. It was not tried.`);
}
