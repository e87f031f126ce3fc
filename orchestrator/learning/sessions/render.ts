import { counted } from "../../../graders/counted.ts";
import { Excerpt } from "../../../runner-image/protocol/excerpt.ts";
import { describeEvent, entry } from "../../export/render-session.ts";
import type { Usage } from "../../gateway/usage.ts";
import { type Block, renderBlocks, section } from "../../report/document.ts";
import { listed } from "../../stats/figures.ts";
import { countOf, sumOf } from "../../stats/lists.ts";
import type { Note } from "./imports.ts";
import type { Moment, Retrospective } from "./retrospective.ts";

const shownOfEvent = 600;

function findings({ sources }: Retrospective): string[] {
  return sources.flatMap(({ name, damaged, halfWritten, secretLines }) => {
    const lines = (numbers: number[], what: string) =>
      numbers.length > 0 ? `${name}, line ${listed(numbers.map(String), 10)}: ${what}.` : [];
    return [
      lines(secretLines, "seems to hold a key or a token"),
      lines(damaged, "not a record, so kept and not read"),
      lines(halfWritten ? [halfWritten] : [], "half written, so kept and not read"),
    ].flat();
  });
}

function coverage({ usage, delegations, sources, compactions }: Retrospective): string[] {
  const children = countOf(sources, ({ role }) => role === "child");
  const tokens = (of?: Usage) => sumOf(Object.values(of ?? {}), (count) => count);
  const unrecorded = tokens(usage.reportedByHost) - tokens(usage.total);
  const ofTools = tokens(usage.reportedByTools);
  return [
    `The files record ${counted(usage.calls, "model request")}, ${usage.callsWithUsage} with usage.`,
    `${counted(delegations, "delegation")}, and ${counted(children, "child session")} in the total.`,
    compactions > 0 ? "A host may not record the request that made a compaction." : [],
    unrecorded > 0 ? `The host's own count is ${unrecorded} tokens higher.` : [],
    ofTools > 0 ? `Tools report ${ofTools} tokens more, which child sessions may repeat.` : [],
  ].flat();
}

export function summaryBlocks(session: Retrospective): Block[] {
  const { host, turns, abandoned, compactions, sources, tools, unread, usage, timeline } = session;
  const counts = (all: typeof tools) =>
    listed(
      all.map(({ name, count }) => `${name} ${count}`),
      30,
    ) || "none";
  const settings = timeline.flatMap((one) =>
    one.type === "setting" ? `${one.name} ${one.value} (${one.source}:${one.line})` : [],
  );
  const facts = [
    `${counted(turns, "turn")}, ${counted(compactions, "compaction")}, and ` +
      `${counted(abandoned, "event")} on abandoned branches.`,
    `Settings: ${listed(settings, 30) || "none recorded"}.`,
    `Tools: ${counts(tools)}.`,
    `Other records, kept and not shown: ${counts(unread)}.`,
  ];
  return [
    { title: `A session of ${host}` },
    { list: [...facts, ...findings(session)] },
    ...section(
      "Files",
      ["file", "role", "lines", "bytes", "name"],
      sources.map((one, place) =>
        [place + 1, one.role, one.lines, one.bytes, one.name].map(String),
      ),
    ),
    ...section(
      "Usage",
      ["model", "requests", "input", "cache read", "cache write", "output"],
      usage.byModel.map((row) => Object.values(row).map(String)),
    ),
    { list: coverage(session) },
  ];
}

export function renderSummary(session: Retrospective): string {
  return renderBlocks(summaryBlocks(session), "text");
}

export function describeMoment(moment: Moment): [label: string, body?: string] {
  if (moment.type === "setting") return [`${moment.name} is now ${moment.value}`];
  if (moment.type === "compaction") return ["compaction", moment.summary];
  if (moment.type === "request" && !moment.turn) return ["request", moment.text];
  return describeEvent({ ...moment, seq: moment.line, at: 0, turn: moment.turn ?? 0 });
}

/** Each event under its file and line, with the notes on that line after it. */
export function renderTimeline({ timeline }: Retrospective, notes: readonly Note[]): string {
  const events = timeline.map((moment) => {
    const [label, body = ""] = describeMoment(moment);
    const marks = [moment.at?.slice(11, 19), moment.abandoned && "(abandoned)", label];
    const shown = new Excerpt(shownOfEvent).add(body).text;
    return { ...moment, label: marks.filter(Boolean).join(" "), shown };
  });
  const remarks = notes.map((note) => ({
    ...note,
    label: `NOTE, ${note.kind}, by ${note.author}`,
    shown: note.text,
  }));
  const entries = [...events, ...remarks]
    .sort((a, b) => a.source - b.source || a.line - b.line)
    .map(({ source, line, label, shown }) => entry(`[${source}:${line}] ${label}`, shown));
  return ["== Timeline ==", ...entries].join("\n");
}
