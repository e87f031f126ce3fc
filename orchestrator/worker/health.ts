import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { InputError, messageOf } from "../errors.ts";
import { busySlots, type Presence } from "./presence.ts";
import type { Ending } from "./status.ts";

const defaultAddress = { host: "127.0.0.1", port: 9464 };

export interface Health {
  url: string;
  count(ending: Ending): void;
  close(): void;
}

/** Serves `/healthz` and Prometheus's `/metrics`. */
export async function serveHealth(
  address: string | undefined,
  presence: () => Presence,
): Promise<Health> {
  const registry = new Registry();
  const sessions = defineMetrics(registry, presence);
  const server = createServer(async (request, response) => {
    if (request.url === "/metrics") {
      response.writeHead(200, { "content-type": registry.contentType });
      response.end(await registry.metrics());
    } else if (request.url === "/healthz") {
      const now = presence();
      response.writeHead(now.outOfService ? 503 : 200, { "content-type": "application/json" });
      response.end(JSON.stringify(now));
    } else {
      response.writeHead(404).end();
    }
  });
  if (address) {
    await listen(server, parseAddress(address)).catch((error) => {
      throw new InputError(`--health ${address}: ${messageOf(error)}`);
    });
  } else {
    // Several workers may share a machine, and only one can have the usual port.
    await listen(server, defaultAddress).catch(() =>
      listen(server, { ...defaultAddress, port: 0 }),
    );
  }
  const bound = server.address() as AddressInfo;
  const host = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;
  return {
    url: `http://${host}:${bound.port}`,
    count: ({ status }) => sessions.inc({ status }),
    close: () => server.close().closeAllConnections(),
  };
}

function defineMetrics(register: Registry, presence: () => Presence): Counter<"status"> {
  collectDefaultMetrics({ register });
  const gauge = (name: string, help: string, read: (now: Presence) => number): void => {
    new Gauge({
      name: `sweepyard_${name}`,
      help,
      registers: [register],
      collect() {
        this.set(read(presence()));
      },
    });
  };
  gauge("slots", "Tasks that this worker may run at once.", (now) => now.slots);
  gauge("slots_busy", "Tasks under way.", busySlots);
  gauge("in_service", "1 while this worker takes tasks.", (now) => (now.outOfService ? 0 : 1));
  gauge(
    "sweeps_refused",
    "Sweeps that it cannot fully serve.",
    (now) => Object.keys(now.refusals).length,
  );
  return new Counter({
    name: "sweepyard_sessions_total",
    help: "Sessions that have ended, by status.",
    labelNames: ["status"],
    registers: [register],
  });
}

function parseAddress(address: string): { host: string; port: number } {
  const [, host, port] = /^(?:\[?(.*?)\]?:)?(\d+)$/.exec(address) ?? [];
  if (!port) throw new InputError(`--health takes HOST:PORT or PORT, and was given ${address}.`);
  return { host: host || defaultAddress.host, port: Number(port) };
}

async function listen(server: Server, address: { host: string; port: number }): Promise<void> {
  await once(server.listen(address), "listening");
}
