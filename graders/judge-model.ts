import type { Provider } from "../runner-image/protocol/request.ts";

/** `anthropic/ID` or `openai/ID`. A bare id is Anthropic's if it starts with `claude`. */
export function judgeModel(name: string): { provider: Provider; model: string } {
  const model = name.replace(/^(anthropic|openai)\//, "");
  return { provider: /^(anthropic\/|claude)/.test(name) ? "anthropic" : "openai", model };
}

/** The check types that pay a model say so by name, which a report can tell without loading them. */
export function isJudge(type: string): boolean {
  return type === "judge" || type.endsWith("-judge");
}
