import type { Plan } from "../../plan/plan.ts";
import { readEvidence } from "../../scoring/read-evidence.ts";
import type { Store } from "../../store/store.ts";
import type { Receipt } from "../../sweep/receipt.ts";

/** What a session delivered. Its tool calls stay out, since they show which guidance it read. */
export interface Artifact {
  /** One for each turn that ended. */
  replies: string[];
  diff: string;
  commits: { subject: string; body: string }[];
  pullRequests: { title: string; body: string }[];
  /** It was curtailed, or part of its evidence hit a size limit. */
  incomplete: boolean;
  /** Its own text names a skill or a plugin of the sweep, which may give its arm away. */
  namesGuidance: boolean;
}

export async function readArtifact(store: Store, plan: Plan, receipt: Receipt): Promise<Artifact> {
  const { events, diff, outcome } = await readEvidence(store, receipt);
  const content = {
    replies: events.flatMap((event) => (event.type === "turn-end" ? event.reply : [])),
    diff,
    commits: (outcome.git?.commits ?? [])
      .filter(({ kept }) => kept)
      .map(({ subject, body }) => ({ subject, body })),
    pullRequests: (outcome.github?.pullRequests ?? [])
      .filter(({ seeded }) => !seeded)
      .map(({ title, body }) => ({ title, body })),
  };
  const text = JSON.stringify(content);
  const namesGuidance = plan.arms
    .flatMap((arm) => [arm, ...(arm.byTag ?? [])])
    .flatMap(({ guidance }) => [...guidance.skills, ...guidance.plugins])
    .some(({ name }) => text.includes(name));
  const incomplete = receipt.status !== "completed" || outcome.cut.length > 0;
  return { ...content, incomplete, namesGuidance };
}
