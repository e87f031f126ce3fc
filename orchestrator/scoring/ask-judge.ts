import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { GradingTools, Question } from "../../graders/check-type.ts";
import { Unavailable } from "../../graders/evidence.ts";
import { judgeModel } from "../../graders/judge-model.ts";
import type { Gateway } from "../gateway/gateway.ts";
import type { Plan } from "../plan/plan.ts";

const parts = z.array(z.object({ text: z.string().optional() }));
const answerSchema = z.object({
  content: parts.default([]),
  output: z.array(z.object({ type: z.string().optional(), content: parts.nullish() })).default([]),
});
const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

function messagesRequest(model: string, { system, prompt, images = [], maxTokens }: Question) {
  const pictures = images.map(({ mediaType, data }) => ({
    type: "image",
    source: { type: "base64", media_type: mediaType, data },
  }));
  const messages = [{ role: "user", content: [...pictures, { type: "text", text: prompt }] }];
  return { path: "/v1/messages", body: { model, system, max_tokens: maxTokens, messages } };
}

function responsesRequest(model: string, { system, prompt, images = [], maxTokens }: Question) {
  const pictures = images.map(({ mediaType, data }) => ({
    type: "input_image",
    image_url: `data:${mediaType};base64,${data}`,
  }));
  const input = [{ role: "user", content: [...pictures, { type: "input_text", text: prompt }] }];
  const body = { model, instructions: system, max_output_tokens: maxTokens, store: false, input };
  return { path: "/v1/responses", body };
}

const requests = { anthropic: messagesRequest, openai: responsesRequest };

/** Asks through the gateway, so that a judge's calls count toward the sweep's budget. */
export function judgeThrough(
  gateway: Gateway,
  plan: Plan,
  signal: AbortSignal,
): GradingTools["ask"] {
  return async (question) => {
    const { provider, model } = judgeModel(question.model);
    const obstacle = gateway.canServe(plan, provider);
    if (obstacle) throw new Unavailable(obstacle);

    const id = `judge-${randomUUID()}`;
    const meter = gateway.open({ plan, id, purpose: "judge", provider, model, signal });
    const request = requests[provider](model, question);
    const { status, body } = await meter
      .send(request.path, request.body)
      .finally(() => meter.close());
    if (status !== 200) {
      const why = refusalSchema.safeParse(body).data?.error.message ?? "no reason given";
      throw new Unavailable(`The judge ${model} gave no answer (${status}): ${why}`);
    }
    const { content = [], output = [] } = answerSchema.safeParse(body).data ?? {};
    const messages = output.flatMap((item) => (item.type === "message" && item.content) || []);
    return [...content, ...messages].map(({ text = "" }) => text).join("");
  };
}
