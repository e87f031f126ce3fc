import type { Provider } from "../../runner-image/protocol/request.ts";

export function keysPresent(env: NodeJS.ProcessEnv): Partial<Record<Provider, string>> {
  return {
    ...(env.ANTHROPIC_API_KEY && { anthropic: "ANTHROPIC_API_KEY" }),
    ...(env.OPENAI_API_KEY && { openai: "OPENAI_API_KEY" }),
  };
}
