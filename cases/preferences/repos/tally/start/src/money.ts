export function formatCents(cents: number): string {
  const whole = Math.floor(cents / 100);
  const fraction = String(cents % 100).padStart(2, "0");
  return `${whole}.${fraction}`;
}

export function splitEvenly(cents: number, parts: number): number[] {
  return Array.from({ length: parts }, () => Math.round(cents / parts));
}
