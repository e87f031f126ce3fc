export const exitCodes = {
  done: 0,
  failed: 1,
  badInput: 2,
  incomplete: 3,
  interrupted: 130,
} as const;

/** A fault that the user can act on. The CLI prints its message, with no stack. */
export class SweepyardError extends Error {
  constructor(
    message: string,
    readonly exitCode: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The message names the file and line, or the flag; the cause; and the next step. */
export class InputError extends SweepyardError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, exitCodes.badInput, options);
  }
}

/** Docker, Redis, the store or a provider failed. The message names the service. */
export class ServiceError extends SweepyardError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, exitCodes.incomplete, options);
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message || error.name : String(error);
}
