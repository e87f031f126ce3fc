import { isIP } from "node:net";
import type { Redis } from "ioredis";
import pTimeout from "p-timeout";
import { InputError, messageOf, ServiceError } from "../errors.ts";

const deadlineMs = 10_000;

/** The server's address, without its password. */
export function redisAddress(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^rediss?:$/.test(parsed.protocol)) {
    throw new InputError("The Redis URL must be redis://host:port, or rediss://host:port for TLS.");
  }
  return `${parsed.hostname}:${parsed.port || 6379}/${parsed.pathname.slice(1) || 0}`;
}

function serverName(hostname: string): string | undefined {
  return isIP(hostname) || hostname.startsWith("[") ? undefined : hostname;
}

/** Fails at once if Redis is not there. Afterwards it reconnects, and no call waits for long. */
export async function connectRedis(url: string): Promise<Redis> {
  const address = redisAddress(url);
  const { href, protocol, hostname } = new URL(url);
  const { Redis } = await import("ioredis");
  const redis = new Redis(href, {
    // Node sends no server name unless it is told to, and hosted services route by it.
    ...(protocol === "rediss:" && { tls: { servername: serverName(hostname) } }),
    // After a failover, a connection may be left open to what is now a replica.
    reconnectOnError: ({ message }) => message.includes("READONLY"),
    lazyConnect: true,
    connectTimeout: deadlineMs,
    commandTimeout: deadlineMs,
    // A partition closes no socket, so silence has to.
    socketTimeout: deadlineMs,
    retryStrategy: (tries) => Math.min(tries * 200, 2_000),
    // BullMQ insists on this. The two below keep a command from running after its caller gave up.
    maxRetriesPerRequest: null,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
  });
  let fault: unknown;
  redis.on("error", (error) => {
    fault = error;
  });
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new ServiceError(
      `Cannot reach Redis at ${address}: ${messageOf(fault ?? error)}. ` +
        "Start it, or leave out --redis and SWEEPYARD_REDIS_URL to run in this process.",
    );
  }
}

/** Gives a call a deadline, and its failure the name of the service. */
export async function redisCall<Result>(call: Promise<Result>): Promise<Result> {
  try {
    return await pTimeout(call, { milliseconds: 2 * deadlineMs });
  } catch (cause) {
    throw new ServiceError(`Redis failed: ${messageOf(cause)}`);
  }
}

export async function refuseUnfitRedis(redis: Redis): Promise<void> {
  const info = await redisCall(redis.info());
  // One script changes a sweep's counter and its pool's, which a cluster would keep apart.
  if (/^cluster_enabled:1/m.test(info)) {
    throw new InputError("Redis is in cluster mode. Use a server that has it turned off.");
  }
  if (/^role:(slave|replica)/m.test(info)) {
    throw new ServiceError("Redis is a replica. Give the address of its primary.");
  }
  // Under any other policy Redis may drop a budget's counter or a job to free memory.
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? "noeviction";
  if (policy !== "noeviction") {
    throw new InputError(`Redis evicts keys (${policy}). Set its maxmemory-policy to noeviction.`);
  }
}
