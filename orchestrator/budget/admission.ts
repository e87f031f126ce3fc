import { memoized } from "../../graders/memoized.ts";
import { blockOf, type Plan } from "../plan/plan.ts";
import type { Cap } from "../suite/suite.ts";
import { type Amount, amountOf, excess, larger, limitOf, minus, nothing, plus } from "./amount.ts";
import type { View } from "./counter.ts";
import type { Ledger } from "./ledger.ts";
import { loadTariff } from "./prices.ts";
import { amountAt, blockPrefix, fieldsOf, heldSuffix, historyOf, totalOf } from "./rows.ts";
import { poolScope } from "./scopes.ts";
import { spendFields } from "./spend.ts";
import type { Tab } from "./tab.ts";
import { firstRequest, worstCase } from "./worst-case.ts";

export type Admission = "admitted" | "wait" | "spent";

/** What a session is taken to need until one of its model has finished. */
const firstGuess = { worstRequests: 4, calls: 20 };

/** Sessions vary, and the first to finish are the cheap ones. Waiting to be sure costs only time. */
function marginAfter(sessions: number): number {
  return sessions > 0 ? 1.5 + 5 / sessions : 1;
}

interface Outlook {
  cost: Amount;
  /** The room beyond its cost that a session needs for its last reservation. */
  headroom: Amount;
  /** How many finished sessions it rests on. With none, it is a guess. */
  sessions: number;
}

function times(amount: Amount, factor: number): Amount {
  return amountOf((measure) => amount[measure] * factor);
}

const blockSizes = memoized((plan: Plan) => {
  const sizes = new Map<string, number>();
  for (const number of plan.cells.keys()) {
    const name = blockOf(plan, number);
    sizes.set(name, (sizes.get(name) ?? 0) + 1);
  }
  return sizes;
});

function sizeOf(plan: Plan, block: string): number {
  return blockSizes(plan).get(block) ?? 0;
}

async function outlookFor(plan: Plan, block: string, { totals }: View): Promise<Outlook> {
  const history = historyOf(block);
  const sessions = totals[history.sessions];
  if (sessions) {
    const cost = times(amountAt(totals, history.spent), 1 / sessions);
    const peak = times(amountAt(totals, history.peak), 1 / sessions);
    return { cost, headroom: larger(nothing, minus(peak, cost)), sessions };
  }
  const model = plan.models[history.model];
  if (!model?.provider) return { cost: nothing, headroom: nothing, sessions: 0 };
  const tariff = await loadTariff(model.provider, model.model, plan.prices);
  const { amount } = worstCase(firstRequest(model), tariff);
  const cost = { ...times(amount, firstGuess.worstRequests), calls: firstGuess.calls };
  return { cost, headroom: amount, sessions: 0 };
}

function blockIn(row: View["live"][number]): string | undefined {
  return Object.keys(row)
    .find((field) => field.startsWith(blockPrefix))
    ?.slice(blockPrefix.length);
}

function fieldsFor(block: string): string[] {
  const { spent, peak, sessions } = historyOf(block);
  return [blockPrefix + block, sessions, ...fieldsOf(spent), ...fieldsOf(peak)];
}

/** What the blocks in flight are still expected to spend, with their cells yet to start. */
async function stillToSpend(plan: Plan, view: View, blocks: Set<string>): Promise<Amount> {
  let total = nothing;
  for (const block of blocks) {
    const outlook = await outlookFor(plan, block, view);
    const cost = times(outlook.cost, marginAfter(outlook.sessions));
    const unstarted = sizeOf(plan, block) - (view.totals[blockPrefix + block] ?? 0);
    total = plus(total, times(cost, Math.max(0, unstarted)));
    for (const row of view.live.filter((live) => blockIn(live) === block)) {
      total = plus(total, larger(nothing, minus(cost, amountAt(row))));
    }
  }
  return total;
}

/** The cap, less what is spent and what dead workers hold. */
function leftOf(cap: Cap, { totals, live }: View): Amount {
  const lost = minus(amountAt(totals, heldSuffix), amountAt(totalOf(live), heldSuffix));
  return minus(limitOf(cap), plus(amountAt(totals), lost));
}

async function judge(
  ledger: Ledger,
  tab: Tab,
  plan: Plan,
  block: string,
): Promise<{ admission: Admission; admitted?: number }> {
  const { scope } = tab.page;
  const before = await ledger.view(scope, ["admitted", blockPrefix + block]);
  if (before.totals[blockPrefix + block]) return { admission: "admitted" };

  const inFlight = new Set(before.live.flatMap((row) => blockIn(row) ?? []));
  const view = await ledger.view(scope, [
    "admitted",
    ...spendFields,
    ...[block, ...inFlight].flatMap(fieldsFor),
  ]);
  // A session that came in between the two views may be this one's partner, or may still spend.
  if (view.totals.admitted !== before.totals.admitted) return judge(ledger, tab, plan, block);
  const { budget } = await ledger.caps(scope);
  const lefts = [leftOf(budget, view)];
  if (budget.pool) {
    lefts.push(leftOf(budget.pool, await ledger.view(poolScope(budget.pool), spendFields)));
  }
  const fits = (need: Amount): boolean => lefts.every((left) => !excess(need, left));

  const { cost, headroom, sessions } = await outlookFor(plan, block, view);
  // A guess never keeps the only block out: nothing would then run to correct it.
  const alone = sessions === 0 && inFlight.size === 0;
  const need = plus(headroom, alone ? nothing : times(cost, sizeOf(plan, block)));
  if (fits(plus(need, await stillToSpend(plan, view, inFlight)))) {
    return { admission: "admitted", admitted: before.totals.admitted ?? 0 };
  }
  return { admission: inFlight.size > 0 ? "wait" : "spent" };
}

/** Admits a matched block as a whole, so that running out of budget favours no arm. */
export async function admit(
  ledger: Ledger,
  tab: Tab,
  plan: Plan,
  cell: number,
): Promise<Admission> {
  const block = blockOf(plan, cell);
  for (;;) {
    const { admission, admitted } = await judge(ledger, tab, plan, block);
    if (admission !== "admitted") return admission;
    // If another worker has admitted a session meanwhile, the judgement is made again.
    const limits = admitted === undefined ? [] : [{ field: "admitted", cap: admitted + 1, ask: 0 }];
    tab.page.block = block;
    const answer = await ledger.counter.post([{ ...tab.page.posting(), limits }]);
    if (answer.kind === "posted") return "admitted";
  }
}
