import * as z from "zod";

const unitsMs = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const written = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/;

function milliseconds(duration: string | number): number {
  const [, amount, unit = "s"] = written.exec(String(duration)) ?? [];
  return Number(amount) * unitsMs[unit as keyof typeof unitsMs];
}

/** In milliseconds. A bare number is seconds. */
export const durationSchema = z
  .union([z.string(), z.number()])
  .transform(milliseconds)
  .refine((ms) => ms > 0 && ms <= 24 * unitsMs.h, "Expected a time up to 24h, such as 90s or 5m");
