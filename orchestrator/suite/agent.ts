import { type Agent, hostSchema, type Limits } from "../../runner-image/protocol/request.ts";
import type { Model } from "./suite.ts";
import { suggestion, type Where, whereIs } from "./where.ts";

export const defaultLimits: Limits = {
  timeoutMs: 600_000,
  maxTurns: 100,
  memoryMb: 2048,
  cpus: 2,
  processes: 512,
  diskMb: 2048,
};

export const hostPattern = /^(\*|[\w-]+)(\.[\w-]+)*(:\d+)?$/;
export const hostAdvice = "Give a host's name, such as example.org";

export type AgentDraft = Pick<Agent, "host"> & Partial<Agent>;

function providerOf({ host, model = "", provider }: AgentDraft): Agent["provider"] {
  if (host === "claude-code") return "anthropic";
  if (host === "codex") return "openai";
  if (provider) return provider;
  if (/^claude/.test(model)) return "anthropic";
  return /^(gpt|codex|o\d)/.test(model) ? "openai" : null;
}

export function agentOf(draft: AgentDraft, where: Where): Agent {
  const { host, model, effort, maxOutputTokens } = draft;
  if (host === "scripted") return { host, model: "scripted", provider: null };
  if (!model) throw where.error(`${host} needs the provider's id for the model.`);
  const provider = providerOf(draft);
  if (!provider) {
    throw where.error(`Say whose model ${model} is, with provider: anthropic or openai.`);
  }
  if (draft.provider && draft.provider !== provider) {
    throw where.error(`${host} speaks only to ${provider}.`);
  }
  return { host, model, provider, effort, maxOutputTokens };
}

/** `HOST:MODEL`, or the name of one of the suite's own. */
export function modelFromFlag(text: string, own: readonly Model[]): Model {
  const named = own.find(({ name }) => name === text);
  if (named) return named;
  const where = whereIs(`--model ${text}`);
  const [first = "", ...rest] = text.split(":");
  const host = hostSchema.safeParse(first).data;
  if (host) return { name: text, ...agentOf({ host, model: rest.join(":") }, where) };
  const advice = suggestion(first, [...hostSchema.options, ...own.map(({ name }) => name)]);
  throw where.error(`Give HOST:MODEL, or the name of one of the suite's models. ${advice}`);
}
