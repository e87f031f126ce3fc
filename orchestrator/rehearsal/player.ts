import { randomUUID } from "node:crypto";
import { type Fields, stringOf } from "../../runner-image/hosts/fields.ts";
import type { Agent, Step } from "../../runner-image/protocol/request.ts";
import type { Usage } from "../gateway/usage.ts";
import { followUps, type Move, moveFor } from "./moves.ts";

/** One answer, before it is put in a provider's form. */
export interface Reply {
  id: string;
  model: string;
  move: Move;
  usage: Usage;
}

/** An answer in both of a provider's forms. */
export interface Answer {
  whole: object;
  events: ({ type: string } & Fields)[];
}

const tokensIn = (text: string) => Math.ceil(text.length / 4);

/** Plays one step for each request of a session. */
export class Player {
  readonly sent: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  private readonly steps: Step[];
  private readonly queued: Move[] = [];
  private last: Move | undefined;
  private cached = 0;

  constructor(
    steps: Step[],
    private readonly agent: Agent,
  ) {
    this.steps = [...steps];
  }

  next(request: Fields): Reply {
    const text = JSON.stringify(request);
    const move = this.moveAfter(request, text);
    const usage = this.bill(tokensIn(text), tokensIn(JSON.stringify(move)));
    const model = stringOf(request.model) || this.agent.model;
    return { id: randomUUID().replaceAll("-", ""), model, move, usage };
  }

  private moveAfter(request: Fields, text: string): Move {
    const isCodeMode = text.includes('"type":"additional_tools"');
    // A request with no tools is a side task of the host's, such as a title or a summary.
    if (!isCodeMode && !(Array.isArray(request.tools) && request.tools.length > 0))
      return { text: "Done." };
    const context = { host: this.agent.host, request, text, isCodeMode };
    this.queued.push(...followUps(this.last, context));
    let move = this.queued.shift();
    while (!move) {
      const step = this.steps.shift();
      move = step ? moveFor(step, context) : { text: "Done." };
    }
    this.last = move;
    return move;
  }

  /** As a provider with a prompt cache would: what the last request held is read from the cache. */
  private bill(prompt: number, output: number): Usage {
    const cacheRead = Math.min(this.cached, prompt);
    const cacheWrite =
      this.agent.provider === "anthropic" ? Math.max(prompt - cacheRead - 3, 0) : 0;
    const usage = { input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, output };
    this.cached = prompt;
    for (const bucket of ["input", "cacheRead", "cacheWrite", "output"] as const)
      this.sent[bucket] += usage[bucket];
    return usage;
  }
}
