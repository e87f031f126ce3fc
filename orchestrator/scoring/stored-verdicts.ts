import pMap from "p-map";
import * as z from "zod";
import { gradeSchema } from "../../graders/verdict.ts";
import { sha256 } from "../store/hash.ts";
import { sweepPrefix } from "../store/layout.ts";
import { jsonLines, readRecords, stampedName, storeConcurrency } from "../store/records.ts";
import type { Store } from "../store/store.ts";

/** One line of a batch under `verdicts/`: what one check made of one session's evidence. */
export const storedVerdictSchema = z.object({
  format: z.literal(1),
  /** The evidence's SHA-256. */
  evidence: z.string(),
  /** The hash of the check's type, options, inputs and fixture. */
  definition: z.string(),
  /** Of the check's type. */
  version: z.number().int(),
  /** The receipt's id and the check's name at the time, for people. They identify nothing. */
  session: z.string(),
  check: z.string(),
  grade: gradeSchema,
  /** The session changed no file, made no commit and wrote nothing to GitHub. */
  idle: z.boolean().optional(),
  /** An outage or the budget left it `unknown`, so the next `score` grades it again. */
  retry: z.boolean().optional(),
  /** With `retry`, the answers that a judge was paid for so far, by the question's hash. */
  answers: z.array(z.object({ question: z.string(), answer: z.string() })).optional(),
});
export type StoredVerdict = z.infer<typeof storedVerdictSchema>;

/** No other record holds a batch's hash, so its name does. */
export function hashInBatchKey(key: string): string | undefined {
  return /\.([0-9a-f]{64})\.jsonl$/.exec(key)?.[1];
}

/** A check's verdict on one session, and the key of the batch that it stands in. */
export type HeldVerdict = Pick<
  StoredVerdict,
  "version" | "grade" | "idle" | "retry" | "answers"
> & {
  batch: string;
};

/** `outline` drops all of a settled grade but its verdict, which is enough to tell what is left. */
export type Detail = "whole" | "outline";

/** A sweep's stored verdicts. Batches never change, so each is fetched once. */
export class StoredVerdicts {
  private readonly batches = new Set<string>();
  /** By definition, and then by evidence. */
  private readonly verdicts = new Map<string, Map<string, HeldVerdict>>();

  constructor(
    private readonly store: Store,
    private readonly sweep: string,
    private readonly detail: Detail = "whole",
  ) {}

  find(evidence: string, definition: string): HeldVerdict | undefined {
    return this.verdicts.get(definition)?.get(evidence);
  }

  async refresh(): Promise<this> {
    const keys = await this.store.list(sweepPrefix(this.sweep, "verdicts"));
    await pMap(
      keys.filter((key) => !this.batches.has(key)),
      async (key) => this.take(key, await readRecords(this.store, key, storedVerdictSchema)),
      { concurrency: storeConcurrency },
    );
    return this;
  }

  async write(verdicts: readonly StoredVerdict[]): Promise<void> {
    if (verdicts.length === 0) return;
    const content = jsonLines(verdicts);
    const key = `${sweepPrefix(this.sweep, "verdicts")}${stampedName()}.${sha256(content)}.jsonl`;
    await this.store.put(key, content);
    this.take(key, verdicts);
  }

  private take(batch: string, verdicts: readonly StoredVerdict[]): void {
    this.batches.add(batch);
    const outlines = new Map<string, HeldVerdict>();
    const outlineOf = ({ version, grade: { verdict }, idle }: HeldVerdict): HeldVerdict => {
      const name = `${version} ${verdict} ${idle}`;
      const outline = outlines.get(name) ?? {
        version,
        grade: { verdict, reason: "" },
        idle,
        batch,
      };
      outlines.set(name, outline);
      return outline;
    };
    for (const { evidence, definition, version, grade, idle, retry, answers } of verdicts) {
      const verdict = { version, grade, idle, retry, answers, batch };
      const byEvidence = this.verdicts.get(definition) ?? new Map<string, HeldVerdict>();
      this.verdicts.set(definition, byEvidence);
      const held = byEvidence.get(evidence);
      if (held && leadOf(verdict, held) <= 0) continue;
      byEvidence.set(evidence, this.detail === "whole" || retry ? verdict : outlineOf(verdict));
    }
  }
}

/** A later version wins, then a settled grade, then the earlier batch: all readers agree. */
function leadOf(verdict: HeldVerdict, held: HeldVerdict): number {
  return (
    verdict.version - held.version ||
    Number(!verdict.retry) - Number(!held.retry) ||
    // Of two failed tries, the later has the reason that still holds.
    Number(verdict.retry ? verdict.batch > held.batch : verdict.batch < held.batch)
  );
}

const mostSweepsHeld = 8;
const opened = new WeakMap<Store, Map<string, StoredVerdicts>>();

/** Up to date with the store. A worker that asks again fetches only the new batches. */
export function storedVerdicts(
  store: Store,
  sweep: string,
  detail: Detail = "whole",
): Promise<StoredVerdicts> {
  const name = `${sweep} ${detail}`;
  const sweeps = opened.get(store) ?? new Map<string, StoredVerdicts>();
  const verdicts = sweeps.get(name) ?? new StoredVerdicts(store, sweep, detail);
  sweeps.delete(name);
  opened.set(store, new Map([...sweeps, [name, verdicts] as const].slice(-mostSweepsHeld)));
  return verdicts.refresh();
}
