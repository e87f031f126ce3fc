import { countOf, groups, sumOf } from "../../stats/lists.ts";
import { type Reading, totalUsage } from "./format.ts";
import { isRequest, type Row } from "./transcript.ts";

type Call = NonNullable<Reading["call"]>;

/** Of several records of one request, the one with most output was written last. */
function distinctCalls(files: Row[][]): Call[] {
  const calls = new Map<string, Call>();
  const all = files.flat().flatMap(({ call }) => call ?? []);
  const aliases = new Set(all.map(({ alias }) => alias));
  let model = "";
  for (const call of all) {
    if (!call.alias && aliases.has(call.id)) continue;
    model = call.model || model;
    const output = calls.get(call.id)?.usage?.output ?? -1;
    if (output < 0 || (call.usage?.output ?? 0) > output) calls.set(call.id, { ...call, model });
  }
  return [...calls.values()];
}

/** Answers whose usage should have come before the next request, or the file's end. */
function unsettled(rows: Row[]): number {
  let [count, waiting] = [0, false];
  for (const row of rows) {
    if (waiting && isRequest(row)) count++;
    waiting = row.awaitsUsage === true || (waiting && !row.call && !isRequest(row));
  }
  return count + Number(waiting);
}

/** Each request counts once, however many records and files repeat it. */
export function usageIn(files: Row[][]) {
  const calls = distinctCalls(files);
  return {
    total: totalUsage(calls.map(({ usage }) => usage)),
    byModel: groups(calls, ({ model }) => model).map((own) => ({
      model: own[0].model,
      calls: own.length,
      ...totalUsage(own.map(({ usage }) => usage)),
    })),
    calls: calls.length + sumOf(files, unsettled),
    callsWithUsage: countOf(calls, ({ usage }) => usage !== undefined),
    /** This and the next stand apart from the total. */
    reportedByHost: files[0]?.findLast(({ hostUsage }) => hostUsage)?.hostUsage,
    reportedByTools: totalUsage(files.flat().map(({ toolUsage }) => toolUsage)),
  };
}
