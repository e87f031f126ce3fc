import { once } from "node:events";
import { createServer } from "node:http";
import { type Meter, openGateway } from "../../orchestrator/gateway/gateway.ts";
import { openLog } from "../../orchestrator/log.ts";
import { connectRedis } from "../../orchestrator/queue/redis.ts";
import { openStore } from "../../orchestrator/store/store.ts";

// A worker's gateway in a process of its own, with one session for each `x-session` header.

const { env } = process;
const plan = JSON.parse(process.argv[2] ?? "");
const store = await openStore(env.SWEEPYARD_STORE ?? "");
const redis = await connectRedis(env.SWEEPYARD_REDIS_URL ?? "");
const gateway = openGateway({ store, redis, env, log: openLog() });
const { signal } = new AbortController();
const meters = new Map<string, Meter>();

const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  const id = String(request.headers["x-session"]);
  const meter =
    meters.get(id) ??
    gateway.open({ plan, id, purpose: "agent", provider: "anthropic", model: "mock", signal });
  meters.set(id, meter);
  meter.handle(request, response);
});
await once(server.listen(0, "127.0.0.1"), "listening");
process.send?.(server.address());
process.on("disconnect", () => process.exit());
