import { evidenceMembers } from "../../runner-image/protocol/outcome.ts";
import { InputError } from "../errors.ts";
import { parseEvidence } from "../scoring/read-evidence.ts";
import { unpackEntries } from "../store/archive.ts";
import type { Preparation } from "../suite/suite.ts";

const out = `${evidenceMembers.workspace}out/`;

/** What a preparation wrote under `out/`. Throws an `InputError` if that cannot be trusted. */
export async function preparedFiles(
  archive: Buffer,
  { agent }: Preparation,
): Promise<Map<string, { content: Buffer; mode: number }>> {
  const { events, outcome } = await parseEvidence(archive);
  for (const event of agent.host === "scripted" ? events : []) {
    if (event.type === "tool-result" && event.outcome !== "ok") {
      throw new InputError(`Its command failed: ${event.output.slice(-500)}`);
    }
  }
  if (outcome.cut.some((name) => name.startsWith(out) || out.startsWith(name))) {
    throw new InputError("Its output is over the size limit.");
  }
  const entries = [...(await unpackEntries(archive))].filter(([name]) => name.startsWith(out));
  return new Map(entries.map(([name, file]) => [name.slice(out.length), file]));
}
