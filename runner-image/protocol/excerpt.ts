import { evidenceLimits } from "./members.ts";

/** The start and the end of a text of any length, since a test run's summary comes last. */
export class Excerpt {
  private head = "";
  private tail = "";
  private length = 0;

  constructor(private readonly limit: number = evidenceLimits.output) {}

  add(text: string): this {
    const half = this.limit / 2;
    const room = half - this.head.length;
    this.length += text.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-half);
    return this;
  }

  get text(): string {
    const missing = this.length - this.limit;
    return this.head + (missing > 0 ? `\n[${missing} characters cut]\n` : "") + this.tail;
  }

  /** As an event holds it. */
  get fields(): { output: string; cut?: true } {
    return this.length > this.limit ? { output: this.text, cut: true } : { output: this.text };
  }
}
