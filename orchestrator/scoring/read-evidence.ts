import {
  eventBodySchema,
  eventStampSchema,
  type SessionEvent,
} from "../../runner-image/protocol/events.ts";
import {
  evidenceMembers,
  type Outcome,
  outcomeSchema,
} from "../../runner-image/protocol/outcome.ts";
import { messageOf, ServiceError } from "../errors.ts";
import { largestArchive, unpack } from "../store/archive.ts";
import { sha256 } from "../store/hash.ts";
import { compiled } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import type { Receipt } from "../sweep/receipt.ts";

/** What a session left. All of its text is the agent's, and untrusted. */
export interface StoredEvidence {
  /** The gzipped tar, as stored. */
  archive: Buffer;
  /** Its files, named as in `evidenceMembers`. No name is absolute or holds `..`. */
  members: Map<string, Buffer>;
  /** Its `cut` also names the event log when a line of that could not be read. */
  outcome: Outcome;
  events: SessionEvent[];
  /** The final message of the last turn that ended. */
  reply: string;
  diff: string;
}

/** The bytes are those that the receipt names, so reading them again cannot help. */
export class UnreadableEvidence extends ServiceError {}

/** The stored bytes, checked against the receipt. */
export async function readEvidenceArchive(store: Store, receipt: Receipt): Promise<Buffer> {
  const { evidence } = receipt;
  if (!evidence) throw new UnreadableEvidence(`Session ${receipt.id} left no evidence.`);
  const where = `${store.location}/${evidence.key}`;
  if (evidence.bytes > largestArchive) {
    throw new UnreadableEvidence(`${where} is over ${largestArchive >> 20} MB, too large to read.`);
  }
  const archive = await store.get(evidence.key);
  if (!archive) throw new ServiceError(`${where} is missing.`);
  if (sha256(archive) !== evidence.sha256) {
    throw new ServiceError(`${where} does not match the hash in its receipt.`);
  }
  return archive;
}

export async function readEvidence(store: Store, receipt: Receipt): Promise<StoredEvidence> {
  return parseEvidence(await readEvidenceArchive(store, receipt));
}

export async function parseEvidence(archive: Buffer): Promise<StoredEvidence> {
  try {
    const members = await unpack(archive);
    const text = (name: string): string => members.get(name)?.toString() ?? "";
    const outcome = compiled(outcomeSchema).parse(JSON.parse(text(evidenceMembers.outcome)));
    const lines = text(evidenceMembers.events).split("\n").filter(Boolean);
    const events = lines.flatMap(parseEvent);
    if (events.length < lines.length) outcome.cut.push(evidenceMembers.events);
    const reply = events.findLast((event) => event.type === "turn-end")?.reply ?? "";
    return { archive, members, outcome, events, reply, diff: text(evidenceMembers.diff) };
  } catch (cause) {
    throw new UnreadableEvidence(`The evidence cannot be read: ${messageOf(cause)}`, { cause });
  }
}

function parseEvent(line: string): SessionEvent[] {
  try {
    const event: unknown = JSON.parse(line);
    const stamp = compiled(eventStampSchema).parse(event);
    return [Object.assign(stamp, compiled(eventBodySchema).parse(event))];
  } catch {
    return [];
  }
}
