import type { Provider } from "../../runner-image/protocol/request.ts";
import { messageOf } from "../errors.ts";
import { isLoopback, proxyFor } from "../proxy.ts";
import type { Suite } from "../suite/suite.ts";

export interface Endpoint {
  /** Without `/v1`. */
  baseUrl: URL;
  key: string;
  bearer: boolean;
  /** Where the key came from, for messages. */
  keyName: string;
  /** One of OpenAI's addresses for data residency, whose answers do not show their surcharge. */
  regional: boolean;
}

const providers = {
  anthropic: {
    official: "https://api.anthropic.com",
    urlName: "ANTHROPIC_BASE_URL",
    keyNames: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  },
  openai: {
    official: "https://api.openai.com",
    urlName: "OPENAI_BASE_URL",
    keyNames: ["OPENAI_API_KEY"],
  },
};

/** One provider's SDK wants `/v1` in a base URL and the other's does not, so both forms do. */
function parseBaseUrl(text = ""): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    return undefined;
  }
  url.pathname = url.pathname.replace(/(\/v1)?\/*$/, "");
  return url;
}

/** Where this worker sends a sweep's requests, or the reason why it cannot. */
export function endpointFor(
  settings: Suite["providers"],
  provider: Provider,
  env: NodeJS.ProcessEnv,
): Endpoint | string {
  const { official, urlName, keyNames } = providers[provider];
  const keyName = keyNames.find((name) => env[name]?.trim());
  if (!keyName) return `There is no key for ${provider}. Set ${keyNames.join(" or ")}.`;
  const key = env[keyName]?.trim() ?? "";
  if (!/^[!-~]+$/.test(key)) return `${keyName} has a character that no key has. Copy it again.`;

  const asked = settings[provider]?.baseUrl;
  const setting = asked ? `providers.${provider}.baseUrl` : urlName;
  const baseUrl = parseBaseUrl(asked || env[urlName] || official);
  if (!baseUrl) return `${setting} must be an http or https address, with no password or query.`;

  const listed = env.SWEEPYARD_ALLOWED_BASE_URLS?.split(",") ?? [];
  const allowed = [env[urlName] || official, ...listed].map((url) => parseBaseUrl(url)?.href);
  if (!isLoopback(baseUrl) && !allowed.includes(baseUrl.href)) {
    return (
      `${setting} would send ${keyName} to ${baseUrl.href}. ` +
      "If you trust that address, add it to SWEEPYARD_ALLOWED_BASE_URLS where the sessions run."
    );
  }
  try {
    proxyFor(baseUrl);
  } catch (error) {
    return messageOf(error);
  }
  const regional = /^[a-z]{2}\.api\.openai\.com$/.test(baseUrl.hostname);
  return { baseUrl, key, bearer: keyName !== "ANTHROPIC_API_KEY", keyName, regional };
}

export function rehearsalEndpoint(
  provider: Provider,
  upstream: { baseUrl: string; key: string },
): Endpoint | string {
  const { urlName, keyNames } = providers[provider];
  return endpointFor({}, provider, {
    [urlName]: upstream.baseUrl,
    [`${keyNames[0]}`]: upstream.key,
  });
}
