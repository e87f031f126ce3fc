import http, { type ClientRequest } from "node:http";
import https from "node:https";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { InputError } from "./errors.ts";

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** By HTTPS_PROXY and NO_PROXY. Plain HTTP never takes a proxy, which could then read its key. */
export function proxyFor(target: URL): URL | undefined {
  if (target.protocol !== "https:" || isLoopback(target)) return undefined;
  const address = getProxyForUrl(target.href);
  if (!address) return undefined;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  // The address may hold a password, so it is left out.
  throw new InputError(
    `HTTPS_PROXY or ALL_PROXY must be http://host:port or https://host:port. ` +
      `Change it, or add ${target.hostname} to NO_PROXY.`,
  );
}

/** Makes the connections to one server, through the proxy if it has one. */
export function agentFor(target: URL, options: http.AgentOptions = {}): http.Agent {
  const proxy = proxyFor(target);
  if (!proxy) return new (target.protocol === "https:" ? https : http).Agent(options);
  const agent: http.Agent = new HttpsProxyAgent(proxy, options);
  // The library would pass a refusal off as the server's answer, and a 403 as a rejected key.
  return agent.on("proxyConnect", ({ statusCode }, request: ClientRequest) => {
    if (statusCode === 200) return;
    request.destroy(new Error(`the proxy at ${proxy.host} answered ${statusCode}`));
  });
}
