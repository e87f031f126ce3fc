import { isJudge, judgeModel } from "../../graders/judge-model.ts";
import type { Agent, Provider } from "../../runner-image/protocol/request.ts";
import { InputError } from "../errors.ts";
import type { Budget, Suite } from "../suite/suite.ts";
import { describeAmount, excess, limitOf } from "./amount.ts";
import { loadTariff } from "./prices.ts";
import { namedCaps, whyNever } from "./refusal.ts";
import { type Demand, firstRequest, sendsOutputLimit, worstCase } from "./worst-case.ts";

interface Caller {
  provider: Provider;
  model: string;
  demand: Demand;
  /** Whether `maxOutputTokens` reaches its requests. */
  canShrink: boolean;
}

function agentCaller(agent: Agent): Caller[] {
  const { host, provider, model } = agent;
  if (!provider) return [];
  return [{ provider, model, demand: firstRequest(agent), canShrink: sendsOutputLimit(host) }];
}

function judgeCallers(suite: Suite): Caller[] {
  // No judge is paid to read a scripted session.
  if (!suite.models.some(({ provider }) => provider)) return [];
  return suite.cases
    .flatMap(({ checks }) => checks.filter(({ type }) => isJudge(type)))
    .flatMap(({ options }) => {
      const name = options.model ?? suite.judge;
      if (typeof name !== "string") return [];
      const output = Number(options.maxTokens ?? 2_000);
      const demand = { input: 3_000, output, passes: 1, searches: 0, longCache: false };
      return { ...judgeModel(name), demand, canShrink: false };
    });
}

/** Refuses a budget that could not hold, or under which nothing could run. */
export async function checkBudget(
  suite: Suite,
  budget: Budget,
  { rehearse }: { rehearse: boolean },
): Promise<void> {
  if (rehearse) return;
  const agents = [...suite.models, ...suite.arms.flatMap(({ prepare }) => prepare?.agent ?? [])];
  for (const caller of [...agents.flatMap(agentCaller), ...judgeCallers(suite)]) {
    const { provider, model, demand, canShrink } = caller;
    const worst = worstCase(demand, await loadTariff(provider, model, suite.prices));
    const never = whyNever(budget, model, worst);
    if (never) throw new InputError(never);

    for (const [name, cap] of namedCaps(budget)) {
      const measure = excess(worst.amount, limitOf(cap));
      if (!measure) continue;
      const shrink = canShrink && measure !== "calls";
      throw new InputError(
        `${name} is ${describeAmount(limitOf(cap), measure)}, but one request to ${model} ` +
          `could take ${describeAmount(worst.amount, measure)}. Raise the cap` +
          (shrink ? ", or lower that worst case with the model's `maxOutputTokens`." : "."),
      );
    }
  }
}
