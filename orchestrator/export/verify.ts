import pMap from "p-map";
import type * as z from "zod";
import { counted } from "../../graders/counted.ts";
import { exitCodes } from "../errors.ts";
import { productVersion } from "../package-root.ts";
import { cellAt, type Plan } from "../plan/plan.ts";
import { sessionFor } from "../plan/session-for.ts";
import { hashInBatchKey, storedVerdictSchema } from "../scoring/stored-verdicts.ts";
import { type Group, groups } from "../stats/lists.ts";
import { hashOf, sha256 } from "../store/hash.ts";
import { blobKey, sweepPrefix } from "../store/layout.ts";
import { parseRecord, storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { listAttempts, receiptKey } from "../sweep/attempts.ts";
import { countedAttempts } from "../sweep/counted.ts";
import { type Prepared, readPreparations, variantOf } from "../sweep/preparations.ts";
import { type Receipt, receiptSchema } from "../sweep/receipt.ts";
import { readState } from "../sweep/state.ts";
import { print, printJson } from "../terminal.ts";
import { blobsNamedBy } from "./blobs-named.ts";
import { withSweep } from "./commands.ts";
import { hashOfObject, type StoredObject } from "./stored-object.ts";

interface Fault {
  kind: "missing" | "altered";
  key: string;
  detail: string;
}

const concurrency = storeConcurrency;

/** Reads a sweep's objects, and notes each fault where a reader would stop at the first. */
class Audit {
  readonly faults: Fault[] = [];
  objects = 0;

  constructor(private readonly store: Store) {}

  note(kind: Fault["kind"], key: string, detail: string): void {
    this.faults.push({ kind, key, detail });
  }

  async records<Shape>(keys: string[], schema: z.ZodType<Shape>) {
    const read = async (key: string) => {
      this.objects++;
      const text = (await this.store.get(key))?.toString() ?? "";
      const named = hashInBatchKey(key);
      if (named && named !== sha256(text)) {
        this.note("altered", key, "It does not match the hash in its name.");
        return [];
      }
      const lines = key.endsWith(".jsonl") ? text.trimEnd().split("\n") : [text];
      try {
        return lines.map((line) => ({ key, record: parseRecord(key, line, schema) }));
      } catch {
        this.note("altered", key, "It is not a valid record.");
        return [];
      }
    };
    return (await pMap(keys, read, { concurrency })).flat();
  }

  async rehash(objects: StoredObject[]): Promise<void> {
    const check = async ([object]: Group<StoredObject>) => {
      const { key } = object;
      this.objects++;
      const actual = await hashOfObject(this.store, object);
      if (actual === undefined) this.note("missing", key, "A record names it.");
      else if (actual !== object.sha256) this.note("altered", key, "It does not match its hash.");
    };
    await pMap(
      groups(objects, ({ key }) => key),
      check,
      { concurrency },
    );
  }
}

function disagreement(
  plan: Plan,
  key: string,
  receipt: Receipt,
  made: Prepared[],
): string | undefined {
  if (!plan.cells[receipt.cell] || receiptKey(plan, receipt) !== key) {
    return "Its cell, status or cost differs from what its key says.";
  }
  const cell = cellAt(plan, receipt.cell);
  const planned = [cell.case.id, cell.arm.name, cell.model.name, cell.rep];
  if (hashOf(planned) !== hashOf([receipt.case, receipt.arm, receipt.model, receipt.rep])) {
    return "It names another case, arm, model or rep than its cell in plan.json.";
  }
  // Another release may hash the same inputs in another way.
  if (receipt.versions.product !== productVersion) return undefined;
  const { inputs } = sessionFor(plan, cell, variantOf(made, cell.arm.name, cell.rep)?.guidance);
  if (inputs.session === receipt.inputs.session) return undefined;
  return "Its inputs are not those of plan.json: one of the two was altered.";
}

export async function verifySweep(store: Store, plan: Plan) {
  const audit = new Audit(store);
  const inFolder = (folder: "index" | "verdicts") => store.list(sweepPrefix(plan.id, folder));
  const attempts = await listAttempts(store, plan);
  const closed = attempts.filter(({ status }) => status !== "open");
  const receipts = await audit.records(
    closed.map(({ key }) => key),
    receiptSchema,
  );
  const copies = await audit.records(await inFolder("index"), receiptSchema);
  await audit.records(await inFolder("verdicts"), storedVerdictSchema);
  const preparations = await readPreparations(store, plan);

  const copyOf = new Map(copies.map(({ record }) => [record.id, record]));
  for (const { key, record } of receipts) {
    const copy = copyOf.get(record.id) ?? record;
    const detail =
      hashOf(copy) === hashOf(record)
        ? disagreement(plan, key, record, preparations)
        : "It differs from its copy in the index.";
    if (detail) audit.note("altered", key, detail);
  }
  const present = new Set(closed.map(({ id }) => id));
  const lost = [...copyOf.values()].filter(({ id, cell }) => !present.has(id) && plan.cells[cell]);
  for (const copy of lost) audit.note("missing", receiptKey(plan, copy), "The index has a copy.");

  const sessions = [...receipts.map(({ record }) => record), ...lost, ...preparations];
  const blobs = await blobsNamedBy(store, plan);
  await audit.rehash([
    ...sessions.flatMap(({ evidence }) => evidence ?? []),
    ...blobs.map((sha256) => ({ key: blobKey(sha256), sha256 })),
  ]);

  const settled = new Set([...countedAttempts(plan, attempts), ...lost].map(({ cell }) => cell));
  const unsettled = [...plan.cells.keys()].filter((cell) => !settled.has(cell));
  if ((await readState(store, plan.id))?.phase === "finished") {
    for (const cell of unsettled.map((number) => cellAt(plan, number))) {
      const name = `${cell.case.id}, ${cell.arm.name}, ${cell.model.name}, rep ${cell.rep}`;
      audit.note("missing", sweepPrefix(plan.id, "receipts"), `No receipt counts for ${name}.`);
    }
  }
  const faults = audit.faults.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  return { objects: audit.objects, unsettledCells: unsettled.length, faults };
}

export function verifyCommand(id: string, flags: { store: string; format: "text" | "json" }) {
  return withSweep(id, flags, async (store, plan) => {
    const result = await verifySweep(store, plan);
    const { objects, unsettledCells, faults } = result;
    if (faults.length > 0) process.exitCode = exitCodes.failed;
    if (flags.format === "json") return printJson(result, 2);
    for (const { kind, key, detail } of faults) print(`${kind} ${key}: ${detail}`);
    const open =
      unsettledCells > 0 ? ` No attempt counts for ${counted(unsettledCells, "cell")}.` : "";
    print(
      `Checked ${counted(objects, "object")} of ${id}: ${counted(faults.length, "fault")}.${open}`,
    );
  });
}
