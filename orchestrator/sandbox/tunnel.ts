import { lookup } from "node:dns/promises";
import { once } from "node:events";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import { connect } from "node:net";
import ipaddr from "ipaddr.js";
import { routes } from "../../runner-image/protocol/channel.ts";
import { splice } from "../../runner-image/protocol/wire.ts";
import { messageOf } from "../errors.ts";

const connectDeadlineMs = 30_000;
const webPorts = [80, 443];

export interface NetworkPolicy {
  /** The case's list: `HOST`, `*.DOMAIN` or `*`, each with `:PORT` for other than 80 and 443. */
  listed: string[];
  /** The worker's list of the addresses, in the same form, that are not public and may be listed. */
  allowedPrivate: string[];
  resolve(host: string): Promise<string[]>;
}

function matches(entries: string[], host: string, port: number): boolean {
  return entries.some((entry) => {
    const [, name = "", only] =
      /^(\[.*\]|[^:]*)(?::(\d+))?$/.exec(entry.trim().toLowerCase()) ?? [];
    const isHost = /^\*($|\.)/.test(name)
      ? host.endsWith(name.slice(1))
      : name.replace(/^\[|\]$/g, "") === host;
    return isHost && (only ? Number(only) === port : webPorts.includes(port));
  });
}

/** Gives the addresses to connect to, so that a name cannot change its answer after the check. */
export async function permittedAddresses(
  host: string,
  port: number,
  policy: NetworkPolicy,
): Promise<string[]> {
  if (!matches(policy.listed, host, port))
    throw new Error(`${host}:${port} is not in the case's network list.`);
  const addresses = await policy.resolve(host);
  const exact = (entries: string[]) => entries.filter((entry) => !entry.includes("*"));
  for (const address of addresses) {
    if (ipaddr.process(address).range() === "unicast") continue;
    if (
      ![policy.listed, policy.allowedPrivate].every((entries) =>
        matches(exact(entries), address, port),
      )
    ) {
      throw new Error(
        `${host} is not a public address. The case and SWEEPYARD_ALLOW_PRIVATE must both list the address itself.`,
      );
    }
  }
  return addresses;
}

/** Joins a stream of the channel to a host that the case lists. Never throws. */
export async function tunnel(
  request: Http2ServerRequest,
  response: Http2ServerResponse,
  listed: string[],
): Promise<void> {
  try {
    const target = decodeURIComponent(request.url.slice(routes.tunnel.length)).toLowerCase();
    const [, host = "", port = ""] = /^\[?(.*?)\]?:(\d+)$/.exec(target) ?? [];
    const addresses = await permittedAddresses(host, Number(port), {
      listed,
      allowedPrivate: process.env.SWEEPYARD_ALLOW_PRIVATE?.split(",") ?? [],
      resolve: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),
    });
    const checked = addresses.map((address) => ({
      address,
      family: address.includes(":") ? 6 : 4,
    }));
    const socket = connect({
      host,
      port: Number(port),
      autoSelectFamily: true,
      lookup: (_name, _options, done) => done(null, checked),
    });
    await once(socket, "connect", { signal: AbortSignal.timeout(connectDeadlineMs) }).catch(
      (error) => {
        socket.destroy();
        throw error;
      },
    );
    response.writeHead(200);
    splice(socket, request.stream);
  } catch (error) {
    response.writeHead(403).end(`${messageOf(error)}\n`);
  }
}
