import { InputError } from "../errors.ts";
import { slug } from "../store/layout.ts";
import { withStore } from "../store/store.ts";
import { listSweepIds } from "./read.ts";

/** The id of a schedule's tick, NAME-20270105T010000Z, or of a run, NAME-20270105-010000-9f3c. */
const datedId = /^(.+)-(\d{8})[T-](\d{6})(?:Z|-\w{4})$/;

/** The sweep of a schedule or a suite that has `newer` sweeps after it. It reads no plan. */
export async function datedSweep(location: string, name: string, newer: number): Promise<string> {
  const dated = (await withStore(location, listSweepIds)).flatMap((id) => {
    const [, owner, date, time] = datedId.exec(id) ?? [];
    return owner ? [{ id, owner, stamp: Number(`${date}${time}`) }] : [];
  });
  const owner = dated.some((sweep) => sweep.owner === name) ? name : slug(name);
  const own = dated.filter((sweep) => sweep.owner === owner);
  const found = own.toSorted((a, b) => b.stamp - a.stamp)[newer];
  if (found) return found.id;
  throw new InputError(
    `${location} has ${own.length === 0 ? "no" : "only one"} sweep whose id is ${name} and a time. ` +
      "`sweepyard list` shows those that there are.",
  );
}
