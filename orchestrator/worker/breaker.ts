const faultsInARow = 5;
const mostFailedTrials = 3;
const firstRestMs = 2_000;
const longestRestMs = 5 * 60_000;

/**
 * Takes a worker out of service after a run of faults, so that it cannot use up the tries of every
 * cell in the queue. After each rest it may try one task, and a success puts it back.
 */
export class Breaker {
  private faults = 0;
  private restUntil = 0;
  private lastFault = "";

  constructor(private readonly now: () => number = Date.now) {}

  succeeded(): void {
    this.faults = 0;
  }

  failed(reason: string): void {
    this.lastFault = reason;
    // Tasks that were already running when it tripped say nothing new.
    if (this.reason && this.now() < this.restUntil) return;
    this.faults++;
    if (this.reason) {
      this.restUntil = this.now() + Math.min(firstRestMs * 2 ** this.failedTrials, longestRestMs);
    }
  }

  allows(running: number): boolean {
    return !this.reason || (running === 0 && this.now() >= this.restUntil);
  }

  get hopeless(): boolean {
    return this.failedTrials >= mostFailedTrials;
  }

  private get failedTrials(): number {
    return Math.max(0, this.faults - faultsInARow);
  }

  get reason(): string | undefined {
    if (this.faults < faultsInARow) return undefined;
    return `${this.faults} faults in a row. The last: ${this.lastFault}`;
  }
}
