import { exitCodes } from "./errors.ts";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Reports the first two signals by their count. The third ends the process at once. */
export function onStopSignals(handle: (count: number) => void): () => void {
  let count = 0;
  const listener = (): void => (++count < 3 ? handle(count) : process.exit(exitCodes.interrupted));
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}
