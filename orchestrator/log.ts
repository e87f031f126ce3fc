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

/** Says each warning once, in words, so that an outage does not look like a sweep at work. */
export function terminalLog(say: (text: string) => void): Log {
  const said = new Set<string>();
  const write = (line: string): void => {
    const { msg, reason, cause } = JSON.parse(line);
    const text = [msg, reason ?? cause].filter(Boolean).join(": ");
    if (!said.has(text)) say(text);
    said.add(text);
  };
  return pino({ level: process.env.SWEEPYARD_LOG_LEVEL || "warn" }, { write });
}
