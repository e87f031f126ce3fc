import { InputError } from "../errors.ts";
import { textTable } from "../report/document.ts";
import { countedAttempts } from "../sweep/counted.ts";
import { readReceipts } from "../sweep/read.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { print, printJson, tell } from "../terminal.ts";
import { trajectoryOf } from "./atif.ts";
import { type ReadFlags, withSweep } from "./commands.ts";
import { renderSession } from "./render-session.ts";
import { holdoutNotice, selector } from "./selection.ts";
import { readSession } from "./session.ts";

export interface ShowFlags extends ReadFlags {
  format: "text" | "json" | "atif";
}

const columns = ["id", "case", "arm", "model", "rep", "status"] as const;

function listSessions(id: string, receipts: Receipt[], { format }: ShowFlags): void {
  const advice = `${receipts.length} sessions match. Name one: sweepyard show ${id} ${receipts[0]?.id}`;
  if (format !== "text") throw new InputError(advice);
  const rows = receipts.map((receipt) => columns.map((column) => String(receipt[column])));
  print(textTable([[...columns], ...rows]));
  tell(advice);
}

export function showCommand(id: string, name: string | undefined, flags: ShowFlags): Promise<void> {
  return withSweep(id, flags, async (store, plan) => {
    const picked = selector(plan, flags);
    const all = await readReceipts(store, plan);
    const matching = all.filter((one) => picked(one) && (name === undefined || one.id === name));
    const [first, ...others] = matching;
    if (!first) {
      throw new InputError(`No session of ${id} matches. \`sweepyard show ${id}\` lists them.`);
    }
    if (others.some(({ cell }) => cell !== first.cell)) return listSessions(id, matching, flags);

    const receipt = countedAttempts(plan, matching)[0] ?? others.at(-1) ?? first;
    const session = await readSession(store, plan, receipt, flags.holdout);
    if (flags.format === "text") return print(renderSession(session));
    if (flags.format === "json") return printJson(session, 2);
    if (session.withheld) throw new InputError(holdoutNotice);
    const trajectory = trajectoryOf(receipt, session.events);
    if (!trajectory) throw new InputError(`Session ${receipt.id} has no request or message.`);
    printJson(trajectory, 2);
  });
}
