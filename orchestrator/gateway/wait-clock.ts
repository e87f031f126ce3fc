/** The time during which at least one of a session's requests was waiting. */
export class WaitClock {
  private total = 0;
  private waiting = 0;
  private countedUntil = 0;

  get ms(): number {
    return this.total + (this.waiting > 0 ? performance.now() - this.countedUntil : 0);
  }

  async during<Result>(wait: Promise<Result>): Promise<Result> {
    if (this.waiting++ === 0) this.countedUntil = performance.now();
    try {
      return await wait;
    } finally {
      this.total = this.ms;
      this.countedUntil = performance.now();
      this.waiting--;
    }
  }

  /** For a try that turns out to have been wasted. Time that is already counted is left out. */
  countSince(start: number): void {
    if (this.waiting > 0) return;
    const now = performance.now();
    this.total += now - Math.max(start, this.countedUntil);
    this.countedUntil = now;
  }
}
