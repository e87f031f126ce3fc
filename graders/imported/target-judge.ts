import * as z from "zod";
import { textOf } from "../changes.ts";
import type { CheckType, Question } from "../check-type.ts";
import { type Evidence, requireWholeRecord, Unsettled } from "../evidence.ts";
import { missingFile } from "../text-source.ts";
import { type Section, takeVotes, votingSchema } from "../votes.ts";
import { readTarget, type Target, targetSchema } from "./target.ts";

const options = votingSchema.extend({
  focus: targetSchema,
  /** A transcript that the session must do no worse than. */
  baseline: z.string().optional(),
});

const imageTypes = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

async function imagesOf(evidence: Evidence, focus: Target): Promise<Question["images"]> {
  const content = typeof focus === "object" && !focus.glob && (await evidence.after(focus.path));
  if (!content) return undefined;
  const start = content.toString("latin1", 0, 12);
  const [mediaType] = Object.entries(imageTypes).find(([, magic]) => magic.test(start)) ?? [];
  if (mediaType) return [{ mediaType, data: content.toString("base64") }];
  if (!content.includes(0)) return undefined;
  throw new Unsettled(`${focus.path} is neither text nor an image that a judge can see.`);
}

const recordSchema = z.object({
  type: z.string(),
  message: z.object({ content: z.unknown() }).optional(),
});

/** The messages alone: a trace's other records name the model and the arm's plugins. */
function messagesIn(trace: string): string {
  const lines = trace.split("\n").flatMap((line) => {
    try {
      const { type, message } = recordSchema.parse(JSON.parse(line));
      return message ? JSON.stringify({ role: type, content: message.content }) : [];
    } catch {
      return line;
    }
  });
  return lines.join("\n");
}

/** The `llm` and `baseline` graders: the judge sees the criteria and one target, and no more. */
export const targetJudgeCheck: CheckType<z.infer<typeof options>> = {
  type: "target-judge",
  version: 1,
  options,
  paths: ["baseline"],
  async grade(evidence, { focus, baseline, ...voting }, tools) {
    requireWholeRecord(evidence);
    const read = await readTarget(evidence, focus);
    if (read.text === undefined) return missingFile(read);
    const images = await imagesOf(evidence, focus);
    const text = focus === "trace" ? messagesIn(read.text) : read.text;
    const sections: Section[] = [{ title: read.title, text: images ? "See the image." : text }];
    if (baseline) {
      const [transcript] = (await tools.input("baseline")).values();
      sections.unshift({ title: "the baseline", text: messagesIn(textOf(transcript)) });
    }
    return { ...(await takeVotes(tools, voting, sections, images)), evidence: read.evidence };
  },
};
