import { InputError } from "../../errors.ts";
import { tell } from "../../terminal.ts";
import type { Where } from "../where.ts";

const mostShown = 25;

function abridged(lines: Set<string>): string {
  const rest = lines.size > mostShown ? [`… and ${lines.size - mostShown} more.`] : [];
  return [...[...lines].slice(0, mostShown), ...rest].join("\n");
}

/** Gathers a suite's faults and warnings, so that one run names all that there is to fix. */
export class Findings {
  private readonly faults = new Set<string>();
  private readonly warnings = new Set<string>();

  /** Keeps an `InputError` for later, and gives undefined in place of the result. */
  attempt<Result>(step: () => Result): Result | undefined {
    try {
      return step();
    } catch (fault) {
      return this.keep(fault);
    }
  }

  keep(fault: unknown): undefined {
    if (!(fault instanceof InputError)) throw fault;
    for (const line of fault.message.split("\n")) this.faults.add(line);
  }

  refuse(where: Where, message: string): undefined {
    return this.keep(where.error(message));
  }

  warn(where: Where, message: string): void {
    this.warnings.add(`Warning: ${where.error(message).message}`);
  }

  /** Prints the warnings, and then throws if there was a fault. */
  settle(): void {
    if (this.warnings.size > 0) tell(abridged(this.warnings));
    this.warnings.clear();
    if (this.faults.size > 0) throw new InputError(abridged(this.faults));
  }
}
