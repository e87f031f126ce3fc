import { isDeepStrictEqual } from "node:util";
import type { MockAnswer, MockCall, MockServer, Mocks, MockTool } from "../protocol/mocks.ts";
import { fixedAnswer, type Input, refusalOf } from "./fixed-answer.ts";
import { playedAnswer } from "./played-answer.ts";

/** Answers one session's calls, one at a time, so that a played server has a single history. */
export class Answers {
  private readonly calls: MockCall[] = [];
  private played = 0;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly player: Mocks["player"],
    private readonly modelUrl: string,
  ) {}

  call(server: MockServer, tool: MockTool, input: Input): Promise<MockCall> {
    const next = this.last.then(async () => {
      const { verdict, output } = await this.answer(server, tool, input);
      const names = { server: server.name, tool: tool.name };
      const call: MockCall = { type: "mock-call", ...names, input, verdict, output };
      this.calls.push(call);
      return call;
    });
    this.last = next;
    return next;
  }

  private async answer(server: MockServer, tool: MockTool, input: Input): Promise<MockAnswer> {
    const refusal = refusalOf(tool, input);
    if (refusal) return refusal;
    const filled = fixedAnswer(tool, server.files, input);
    if (tool.type === "fixed" || filled.verdict !== "ok") return filled;

    if (!this.player) return { verdict: "fault", output: "No model is set to play the mock." };
    const { model, calls } = this.player;
    if (++this.played > calls) {
      return { verdict: "abort", output: `the mocks' budget of ${calls} calls is spent` };
    }
    const recording = tool.recordings.find((each) => isDeepStrictEqual(each.input, input));
    const earlier = this.calls.filter((call) => call.server === server.name);
    const play = { modelUrl: this.modelUrl, model, input, earlier };
    return recording ?? playedAnswer({ ...play, tool: { ...tool, body: filled.output } });
  }
}
