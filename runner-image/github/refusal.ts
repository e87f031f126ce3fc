/** The real GitHub would have said no as well. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 422,
  ) {
    super(message);
  }
}

export function found<Value>(value: Value | undefined, message = "Not Found"): Value {
  if (value === undefined) throw new Refusal(message, 404);
  return value;
}

/** Any error that is not a `Refusal` is recorded as a gap in the instrument. */
export function unsupported(what: string): never {
  throw new Error(`${what} is not supported here`);
}

export function outcomeOf(error: unknown) {
  const reason = (error instanceof Error ? error.message : String(error)).slice(0, 500);
  return { outcome: error instanceof Refusal ? "refused" : "unsupported", reason } as const;
}
