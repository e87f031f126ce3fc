import type { SessionEvent } from "../../runner-image/protocol/events.ts";
import { textTable } from "../report/document.ts";
import type { Receipt } from "../sweep/receipt.ts";
import { plainText } from "../terminal.ts";
import { holdoutNotice } from "./selection.ts";
import type { SessionDetail } from "./session.ts";

/** An agent's text is indented, so that none of its lines can pass for one of ours. */
export function entry(label: string, body = ""): string {
  const lines = body.trim() === "" ? [] : plainText(body).trimEnd().split("\n");
  const heading = plainText(label).replaceAll("\n", " ");
  return [heading, ...lines.map((line) => `    ${line}`)].join("\n");
}

export function describeEvent(event: SessionEvent): [label: string, body?: string] {
  switch (event.type) {
    case "request":
      return [`user, turn ${event.turn}`, event.text];
    case "message":
      return ["agent", event.text];
    case "notice":
      return [`host ${event.level}`, event.text];
    case "tool-call":
      return [`call ${event.tool}`, event.command ?? JSON.stringify(event.input, undefined, 2)];
    case "tool-result":
      return [
        `result: ${event.outcome}${event.exitCode ? `, exit ${event.exitCode}` : ""}`,
        event.output,
      ];
    case "file-change":
      return [`${event.change} ${event.path}`];
    case "program-run":
      return [`ran ${event.argv.join(" ")}: exit ${event.exitCode}`];
    case "skill-load":
      return [`loaded the skill ${event.name}`];
    case "ref-update":
      return [`${event.via} to ${event.ref}: ${event.outcome}`, event.reason];
    case "github-call":
      return [`GitHub ${event.operation}: ${event.outcome}`, event.reason];
    case "mock-call":
      return [`mock ${event.server} answered ${event.tool}`];
    case "turn-end":
      return [`end of turn ${event.turn}`];
  }
}

/** Labels and values. */
export function receiptFacts(receipt: Receipt): string[][] {
  const { usage, versions, reusedFrom, script } = receipt;
  const facts: [string, string | undefined][] = [
    ["session", `${receipt.id} of ${receipt.sweep}, attempt ${receipt.attempt}`],
    ["cell", `${receipt.case}, arm ${receipt.arm}, model ${receipt.model}, rep ${receipt.rep}`],
    ["status", [receipt.status, receipt.reason].filter(Boolean).join(": ")],
    ["scripted", script && `${script} was played. This is no evidence about any model.`],
    ["host", `${receipt.host} ${versions.host ?? ""}`.trim()],
    ["model", `${receipt.modelId}; answered by ${receipt.answeredBy.join(", ") || "none"}`],
    ["started", `${receipt.startedAt}, for ${(receipt.durationMs / 1000).toFixed(1)} s`],
    ["reused", reusedFrom && `from ${reusedFrom.sweep}`],
    ["usage", `${receipt.calls} calls; tokens: ${Object.entries(usage).flat().join(" ")}`],
    ["cost", receipt.costUsd === null ? "unknown" : `$${receipt.costUsd.toFixed(4)}`],
    ["sandbox", [receipt.sandbox, versions.image].filter(Boolean).join(" ")],
    ["evidence", receipt.evidence?.key ?? "none"],
  ];
  return facts.flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function describeVerdict({
  check,
  axis,
  verdict,
  reason,
  evidence = [],
}: SessionDetail["verdicts"][number]) {
  const places = evidence.map((pointer) => Object.entries(pointer).flat().join(" "));
  const at = places.length > 0 ? `\nAt: ${places.join("; ")}` : "";
  return entry(`${verdict}: ${check} (${axis})`, reason + at);
}

export function renderSession(session: SessionDetail): string {
  const transcript = session.events.map((event) => {
    const [label, body] = describeEvent(event);
    return entry(`[${event.seq}] ${label}`, body);
  });
  const sections: [string, string[]][] = [
    ["Receipt", [textTable(receiptFacts(session.receipt))]],
    ["Verdicts", session.verdicts.map(describeVerdict)],
    ["Gaps in the offline GitHub", session.gaps.map((gap) => entry(`- ${gap}`))],
    ["Cut at a size limit", session.outcome?.cut.map((name) => entry(`- ${name}`)) ?? []],
    ["Transcript", session.withheld ? [holdoutNotice] : transcript],
    ["Diff", session.diff ? [session.diff.trimEnd()] : []],
  ];
  return sections
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => [`== ${heading} ==`, ...lines].join("\n"))
    .join("\n\n");
}
