import { type Logger, pino } from "pino";

export type Log = Logger;

/** JSON lines on standard error. `SWEEPYARD_LOG_LEVEL` overrides the level. */
export function openLog(level: "info" | "silent" = "info"): Log {
  return pino(
    {
      level: process.env.SWEEPYARD_LOG_LEVEL || level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    process.stderr,
  );
}
