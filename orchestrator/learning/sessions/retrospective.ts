import { countOf, groups } from "../../stats/lists.ts";
import type { Happening } from "./format.ts";
import { digestOf, type LocalSource, sourceSchema } from "./sources.ts";
import { isRequest, type Row, readTranscript, type Transcript } from "./transcript.ts";
import { usageIn } from "./usage.ts";

export type Moment = Happening &
  Pick<Row, "line" | "at" | "abandoned" | "delegated"> & {
    /** The file's place in the import, from 1. */
    source: number;
    /** Counts the requests that the user kept in the session's own file. */
    turn?: number;
  };

function timelineOf(rows: Row[], source: number): Moment[] {
  const settings = new Map<string, string>();
  let turns = 0;
  return rows.flatMap((row) => {
    const { line, at, abandoned, delegated, events = [] } = row;
    const isOwn = source === 1 && !abandoned && !delegated;
    if (isOwn && isRequest(row)) turns++;
    const turn = isOwn && turns > 0 ? turns : undefined;
    return events.flatMap((event) => {
      if (event.type === "setting") {
        const key = `${event.name} ${Boolean(delegated)}`;
        if (settings.get(key) === event.value) return [];
        settings.set(key, event.value);
      }
      return { ...event, source, line, at, turn, abandoned, delegated };
    });
  });
}

function tally(names: string[]): { name: string; count: number }[] {
  return groups(names, (name) => name).map((alike) => ({ name: alike[0], count: alike.length }));
}

/** All that is shown of an import. It is worked out from the stored bytes on each reading. */
export async function retrospectiveOf(sources: readonly LocalSource[]) {
  const transcripts: (Transcript | undefined)[] = [];
  for (const { role, file, name } of sources) {
    transcripts.push(role === "attachment" ? undefined : await readTranscript(file, name));
  }
  const files = transcripts.map((transcript) => transcript?.rows ?? []);
  const timeline = files.flatMap((rows, place) => timelineOf(rows, place + 1));
  const calls = timeline.filter((moment) => moment.type === "tool-call");
  // A forked child starts with a copy of its parent's calls.
  const tools = groups(calls, (call) => call.id || call).map(([call]) => call);
  return {
    digest: digestOf(sources),
    host: transcripts[0]?.format.host,
    commit: files[0]?.find(({ commit }) => commit)?.commit,
    sources: sources.map((source, place) => ({
      ...sourceSchema.parse(source),
      damaged: transcripts[place]?.damaged ?? [],
      halfWritten: transcripts[place]?.halfWritten,
    })),
    turns: timeline.findLast(({ turn }) => turn)?.turn ?? 0,
    abandoned: countOf(timeline, ({ abandoned }) => abandoned === true),
    compactions: countOf(timeline, ({ type }) => type === "compaction"),
    delegations: countOf(tools, ({ kind }) => kind === "delegate"),
    tools: tally(tools.map(({ tool }) => tool)),
    usage: usageIn(files),
    unread: tally(
      files.flat().flatMap(({ unread }) => (unread === undefined ? [] : unread || "untyped")),
    ),
    timeline,
  };
}
export type Retrospective = Awaited<ReturnType<typeof retrospectiveOf>>;
