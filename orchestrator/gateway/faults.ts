import type { IncomingHttpHeaders } from "node:http";
import { type Fields, fieldsOf } from "../../runner-image/hosts/fields.ts";
import { textIn } from "./json.ts";

export interface Fault {
  /**
   * `busy`: a rate limit or an overload. `quota`: the account is out of credit or over its limit.
   * `down`: a server or the network failed. `rejected`: sending it again would change nothing.
   */
  kind: "busy" | "quota" | "down" | "key" | "context" | "rejected";
  message: string;
  retryAfterMs?: number;
}

/** A rate limit that lasts this long is treated as a quota. */
const longWaitMs = 120_000;

const quotaCode =
  /insufficient_quota|billing_|credit_balance|(spend|usage)_limit_(reached|exceeded)/;
// From its start, since other errors quote the request, and so the agent.
const quotaMessage = /^(Your credit balance is too low|You have reached your specified)/;
const contextWords =
  /context_length_exceeded|prompt is too long|exceeds? (the )?context (limit|window)/i;

/** What is wrong lies in the request, as a stream's error tells with no status. */
const requestCode = /invalid|not_found|image|data_residency/;

function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const text = headers["retry-after"] ?? "";
  const waits = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(text) ? Number(text) * 1_000 : Date.parse(text) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function kindOf(status: number, code: string, message: string): Fault["kind"] {
  if (status === 402 || quotaCode.test(code) || quotaMessage.test(message)) return "quota";
  // OpenAI stops one conversation with a 403, while the key stays good for all others.
  if (/_policy/.test(code)) return "rejected";
  if (status === 401 || status === 403 || /authentication_error|invalid_api_key/.test(code)) {
    return "key";
  }
  if (status === 413 || contextWords.test(`${code} ${message}`)) return "context";
  // One request that is larger than the account's limit for a minute will never pass.
  if (/^request too large/i.test(message)) return "rejected";
  if (
    status === 429 ||
    status === 529 ||
    /overloaded|rate_limit|slow_down|flex_unavailable/.test(code)
  )
    return "busy";
  if (status >= 500 || status === 408 || status === 409) return "down";
  return status === 200 && !requestCode.test(code) ? "down" : "rejected";
}

/** From an error's body. Its status is 200 when it came inside a stream. */
export function faultIn(status: number, error: Fields, headers: IncomingHttpHeaders = {}): Fault {
  const code = [error.type, error.code, fieldsOf(error.details).error_code]
    .flatMap((part) => textIn(part) ?? [])
    .join(" ");
  const said = textIn(error.message)?.slice(0, 500) ?? "";
  const kind = kindOf(status, code, said);
  const wait = retryAfterMs(headers);
  // A provider that rejects a key quotes part of it, so its words are left out.
  const words = kind === "key" ? "" : said;
  return {
    kind: kind === "busy" && (wait ?? 0) >= longWaitMs ? "quota" : kind,
    message: [`${status === 200 ? "" : status} ${code}`.trim(), words].filter(Boolean).join(": "),
    retryAfterMs: wait,
  };
}
