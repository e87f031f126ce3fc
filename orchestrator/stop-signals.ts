import { exitCodes } from "./errors.ts";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** One Ctrl-C arrives twice under `npx`, which passes it on, and so does a hang-up from a shell. */
const echoMs = 300;

/** Reports the first two signals by their count. The third ends the process at once. */
export function onStopSignals(handle: (count: number, signal: NodeJS.Signals) => void): () => void {
  let count = 0;
  let countedAt = -Infinity;
  const listener = (signal: NodeJS.Signals): void => {
    if (Date.now() - countedAt < echoMs) return;
    countedAt = Date.now();
    if (++count === 3) process.exit(exitCodes.interrupted);
    handle(count, signal);
  };
  for (const signal of signals) process.on(signal, listener);
  return () => {
    for (const signal of signals) process.off(signal, listener);
  };
}
