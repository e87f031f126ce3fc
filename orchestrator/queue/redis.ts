import { Redis } from "ioredis";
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

/** Fails at once if Redis is not there. Afterwards it reconnects, and no call waits for long. */
export async function connectRedis(url: string): Promise<Redis> {
  const address = redisAddress(url);
  const redis = new Redis(url, {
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

/** Under any other policy Redis may drop a budget's counter or a job to free memory. */
export async function refuseEviction(redis: Redis): Promise<void> {
  const memory = await redisCall(redis.info("memory"));
  const policy = /^maxmemory_policy:(\S+)/m.exec(memory)?.[1] ?? "noeviction";
  if (policy !== "noeviction") {
    throw new InputError(`Redis evicts keys (${policy}). Set its maxmemory-policy to noeviction.`);
  }
}
