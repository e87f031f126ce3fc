import { isJudge, judgeModel } from "../../graders/judge-model.ts";
import type { Provider } from "../../runner-image/protocol/request.ts";
import type { Plan } from "../plan/plan.ts";
import { isWhollyScripted } from "../plan/scripted.ts";
import type { Grading } from "./grading.ts";

/** The providers that the sweep's judges will really call. */
export function judgeProviders(plan: Plan, grading?: Grading): Provider[] {
  if (isWhollyScripted(plan) && !grading?.liveJudge) return [];
  const { cases, judge } = grading ?? plan;
  const providers = cases
    .flatMap(({ checks }) => checks.filter(({ type }) => isJudge(type)))
    .map(({ options }) => options.model ?? judge)
    .flatMap((model) => (typeof model === "string" ? judgeModel(model).provider : []));
  return [...new Set(providers)];
}
