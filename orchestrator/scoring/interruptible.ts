import { exitCodes, SweepyardError } from "../errors.ts";
import { onStopSignals } from "../stop-signals.ts";

/** On Ctrl-C, the work is told to stop and left to clean up. The command then exits 130. */
export async function interruptible<Result>(
  message: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const release = onStopSignals(() =>
    stop.abort(new SweepyardError(message, exitCodes.interrupted)),
  );
  return work(stop.signal).finally(() => {
    release();
    stop.signal.throwIfAborted();
  });
}
