import * as z from "zod";
import type { EventOf } from "../runner-image/protocol/events.ts";
import { evidenceMembers } from "../runner-image/protocol/outcome.ts";
import { textOf } from "./changes.ts";
import type { CheckType } from "./check-type.ts";
import { type Evidence, requireWholeRecord, Unsettled } from "./evidence.ts";
import { readText, sourceNameSchema, workspacePathSchema } from "./text-source.ts";
import { type Section, takeVotes, votingSchema } from "./votes.ts";

const shownSchema = z.enum([
  ...sourceNameSchema.exclude(["file", "stream"]).options,
  "transcript",
  "commits",
]);

const options = votingSchema
  .extend({
    show: z.array(shownSchema).default(["reply", "diff"]),
    file: z.union([workspacePathSchema, z.array(workspacePathSchema)]).default([]),
    reference: z.string().min(1).optional(),
  })
  .refine(
    ({ criteria, dimensions }) => criteria || Object.keys(dimensions ?? {}).length > 0,
    "Give criteria, dimensions or both",
  );

const guidancePath = /\b(CLAUDE|AGENTS)(\.\w+)?\.md\b|\.(claude|codex|agents|pi|plugins)\//;
/** One command that only prints or lists, perhaps under a shell. Any other may be work to judge. */
const lookingCommand = /^(\S*sh -l?c ["'])?(cat|sed -n|head|tail|nl|ls|grep|rg) [^;&|<>`(\n]*$/;

function showsGuidance({ kind, command = "" }: EventOf<"tool-call">, subject: string): boolean {
  if (kind === "skill" || subject.includes("SKILL.md")) return true;
  return (kind === "read" || lookingCommand.test(command)) && guidancePath.test(subject);
}

/** Hosts' tool names would give the model away, and the text of its guidance the arm. */
function transcript({ events, requests }: Evidence): string {
  const hidden = new Set<string>();
  const lines = events.flatMap((event) => {
    switch (event.type) {
      case "request":
        return `User: ${requests[event.turn - 1] ?? ""}`;
      case "message":
        return `Agent: ${event.text}`;
      case "tool-call": {
        const subject = event.command ?? event.paths?.join(" ") ?? JSON.stringify(event.input);
        if (!showsGuidance(event, subject)) {
          hidden.delete(event.id);
          return `Call (${event.kind}): ${subject}`;
        }
        hidden.add(event.id);
        return [];
      }
      case "tool-result": {
        const note = event.cut ? "\n[This output was cut when it was recorded.]" : "";
        return hidden.has(event.id) ? [] : `Result (${event.outcome}): ${event.output}${note}`;
      }
      default:
        return [];
    }
  });
  return lines.join("\n\n");
}

function commits({ outcome: { git } }: Evidence): string {
  if (git?.unreadable) throw new Unsettled(`The repository cannot be read: ${git.unreadable}`);
  const made = git?.commits.map(({ hash, subject, body }) => `${hash} ${subject}\n${body}`) ?? [];
  return [`Head: ${git?.head ?? "none"}`, ...made].join("\n");
}

async function section(evidence: Evidence, shown: z.infer<typeof shownSchema>): Promise<Section> {
  if (shown === "transcript") return { title: "the transcript", text: transcript(evidence) };
  if (shown === "commits") return { title: "the commits", text: commits(evidence) };
  const { title, text = "" } = await readText(evidence, { on: shown });
  return { title, text };
}

const attribution =
  /(co-authored-by: |(🤖 )?generated (with|by) \[?)(claude|codex|openai|chatgpt|gpt)[^\n"']*/giu;

export const judgeCheck: CheckType<z.infer<typeof options>> = {
  type: "judge",
  version: 1,
  options,
  paths: ["reference"],
  async grade(evidence, options, tools) {
    requireWholeRecord(evidence);
    const work = await Promise.all(options.show.map((shown) => section(evidence, shown)));
    for (const file of [options.file].flat()) {
      const { text = "[This file does not exist.]" } = await readText(evidence, { file });
      work.push({ title: `the final ${file}`, text });
    }
    const references = options.reference ? [...(await tools.input("reference"))] : [];
    const sections = [
      ...evidence.requests.map((text, turn) => ({ title: `request ${turn + 1}`, text })),
      ...references.map(([name, file]) => ({ title: `the reference ${name}`, text: textOf(file) })),
      ...work.map(({ title, text }) => ({ title, text: text.replace(attribution, "") })),
    ];
    const pointers = [{ member: evidenceMembers.events }, { member: evidenceMembers.diff }];
    return { ...(await takeVotes(tools, options, sections)), evidence: pointers };
  },
};
