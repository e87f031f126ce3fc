import { type Evidence, Unsettled } from "../../graders/evidence.ts";
import { evidenceMembers } from "../../runner-image/protocol/outcome.ts";
import type { Stage } from "../../runner-image/protocol/request.ts";
import type { Blobs } from "../store/blobs.ts";
import { readTreeFile } from "./frozen-files.ts";
import type { StoredEvidence } from "./read-evidence.ts";

/** What the checks see of a session. */
export function sessionEvidence(
  stored: StoredEvidence,
  stage: Stage,
  blobs: Blobs,
  finished: boolean,
): Evidence {
  const { outcome, events, reply, members } = stored;
  const changes = new Map(outcome.changes.map(({ path, change }) => [path, change]));
  const isCut = (name: string): boolean => outcome.cut.some((cut) => isWithin(name, cut));

  function member(name: string): Buffer | undefined {
    if (!outcome.collected) throw new Unsettled("The sandbox died before its state was collected.");
    if (isCut(name)) throw new Unsettled(`${name} hit a size limit, and was cut.`);
    return members.get(name);
  }

  function changed(name: string): Buffer {
    const content = member(name);
    if (!content) throw new Unsettled(`The evidence lacks ${name}.`);
    return content;
  }

  async function after(path: string): Promise<Buffer | undefined> {
    const name = evidenceMembers.workspace + path;
    if (changes.has(path)) return changes.get(path) === "deleted" ? undefined : changed(name);
    const content = member(name);
    if (content || outcome.removed.some((gone) => isWithin(path, gone))) return content;
    return readTreeFile(blobs, stage.fixture.tree, path);
  }

  async function before(path: string): Promise<Buffer | undefined> {
    if (!changes.has(path)) return after(path);
    return changes.get(path) === "added" ? undefined : changed(evidenceMembers.before + path);
  }

  const complete = finished && outcome.collected && !isCut(evidenceMembers.events);
  const requests = stage.turns;
  return { finished, complete, requests, outcome, events, reply, member, before, after };
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

export function isIdle({ complete, outcome, events }: Evidence): boolean {
  const wroteRemotely = events.some(
    (event) => event.type === "ref-update" || (event.type === "github-call" && event.writes),
  );
  const changedFiles = outcome.changes.some((change) => !change.ignored);
  return complete && !changedFiles && !outcome.git?.commits.length && !wroteRemotely;
}
