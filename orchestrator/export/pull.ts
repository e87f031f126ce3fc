import pMap from "p-map";
import { counted } from "../../graders/counted.ts";
import { InputError, ServiceError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { readEvidence } from "../scoring/read-evidence.ts";
import { hashInBatchKey } from "../scoring/stored-verdicts.ts";
import { listed } from "../stats/figures.ts";
import { groups } from "../stats/lists.ts";
import { FolderStore } from "../store/folder-store.ts";
import { sha256 } from "../store/hash.ts";
import { blobKey, planKey, sweepPrefix } from "../store/layout.ts";
import { storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { listAttempts } from "../sweep/attempts.ts";
import { readPreparations } from "../sweep/preparations.ts";
import { readReceipts } from "../sweep/read.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { jsonText, print } from "../terminal.ts";
import { trajectoryOf } from "./atif.ts";
import { blobsNamedBy } from "./blobs-named.ts";
import { type ReadFlags, withSweep } from "./commands.ts";
import { holdoutCases, isSelective, selector } from "./selection.ts";
import { hashOfObject, isKnownSmall, type StoredObject } from "./stored-object.ts";

export interface PullFlags extends ReadFlags {
  evidence: boolean;
  atif?: boolean;
}

async function objectsToPull(store: Store, plan: Plan, flags: PullFlags) {
  const picked = selector(plan, flags);
  const attempts = await listAttempts(store, plan);
  const receipts = (await readReceipts(store, plan, attempts)).filter(picked);
  const ids = new Set(receipts.map(({ id }) => id));
  const byAttempt = ["started", "evidence", "receipts", ...(isSelective(flags) ? ["index"] : [])];
  const prefix = sweepPrefix(plan.id);
  const folders = (await store.folders(prefix)).filter((folder) => !byAttempt.includes(folder));
  const listings = await Promise.all(folders.map((folder) => store.list(`${prefix}${folder}/`)));
  const records = [
    ...listings.flat().filter((key) => /\.jsonl?$/.test(key)),
    ...attempts.flatMap(({ id, key }) => (ids.has(id) ? key : [])),
  ].map((key): StoredObject => ({ key, sha256: hashInBatchKey(key) }));
  if (!flags.evidence) return { receipts, objects: records };

  const sessions = [...receipts, ...(await readPreparations(store, plan))];
  const hashed = [
    ...sessions.flatMap(({ evidence }) => evidence ?? []),
    ...(await blobsNamedBy(store, plan)).map((hash) => ({ key: blobKey(hash), sha256: hash })),
  ];
  return {
    receipts,
    objects: [...groups(hashed, ({ key }) => key).map(([one]) => one), ...records],
  };
}

/** Whether the object was there, and matched its hash. */
async function copy(store: Store, target: FolderStore, object: StoredObject): Promise<boolean> {
  const { key, sha256: hash } = object;
  if (hash && !isKnownSmall(object)) {
    const stream = await store.stream(key);
    return stream !== undefined && target.putMatching(key, stream, hash);
  }
  const content = await store.get(key);
  if (!content || (hash && sha256(content) !== hash)) return false;
  await target.put(key, content);
  return true;
}

/** Objects never change and a write is whole or absent, so one that is here needs no fetching. */
async function pullObject(store: Store, target: FolderStore, object: StoredObject) {
  const { key, sha256: hash } = object;
  if (hash ? (await hashOfObject(target, object)) === hash : await target.has(key)) return "kept";
  return (await copy(store, target, object)) ? "fetched" : "damaged";
}

async function pullPlan(store: Store, target: FolderStore, id: string): Promise<void> {
  const [theirs, ours] = await Promise.all([store.get(planKey(id)), target.get(planKey(id))]);
  if (ours && !theirs?.equals(ours)) {
    throw new InputError(`${target.location} holds another sweep named ${id}. Use another folder.`);
  }
  await pullObject(store, target, { key: planKey(id) });
}

async function writeTrajectory(target: Store, receipt: Receipt): Promise<void> {
  const key = `trajectories/${receipt.sweep}/${receipt.id}.json`;
  if (!receipt.evidence || (await target.has(key))) return;
  const { events } = await readEvidence(target, receipt);
  const trajectory = trajectoryOf(receipt, events);
  if (trajectory) await target.put(key, jsonText(trajectory, 2));
}

/** The folder gets the store's own layout, so every reading command works on it with `--store`. */
export function pullCommand(id: string, folder: string, flags: PullFlags): Promise<void> {
  if (folder.includes("://")) throw new InputError(`${folder} is not a local folder.`);
  if (flags.atif && !flags.evidence) throw new InputError("--atif needs the evidence.");
  return withSweep(id, flags, async (store, plan) => {
    const target = new FolderStore(folder);
    const { receipts, objects } = await objectsToPull(store, plan, flags);
    await pullPlan(store, target, id);
    const concurrency = storeConcurrency;
    const fates = await pMap(objects, (one) => pullObject(store, target, one), { concurrency });
    const having = (fate: string) => objects.filter((_, place) => fates[place] === fate);
    const damaged = having("damaged").map(({ key }) => key);
    if (damaged.length > 0) {
      throw new ServiceError(
        `Missing or altered in ${store.location}: ${listed(damaged)}. The rest was pulled. ` +
          `\`sweepyard verify ${id}\` lists each fault.`,
      );
    }
    if (flags.atif) {
      const withheld = flags.holdout ? new Set() : holdoutCases(plan);
      const open = receipts.filter((receipt) => !withheld.has(receipt.case));
      await pMap(open, (receipt) => writeTrajectory(target, receipt), { concurrency: 4 });
    }
    print(
      `${target.location} holds ${counted(receipts.length, "attempt")} of ${id}: ` +
        `${counted(having("fetched").length, "object")} fetched, ${having("kept").length} there already.`,
    );
  });
}
