import type { Budget, Suite } from "../suite/suite.ts";

export async function checkBudget(
  _suite: Suite,
  _budget: Budget,
  _options: { rehearse: boolean },
): Promise<void> {}
