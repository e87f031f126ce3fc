/** Half goes to even, after the dust of summing fractions is gone: 81.25 prints as 81.2. */
function tenths(fraction: number): number {
  const scaled = Number((fraction * 1000).toFixed(6));
  const rounded = Math.round(scaled);
  return (Math.abs(scaled % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) / 10;
}

export function percent(fraction: number | null): string {
  return fraction === null ? "-" : `${tenths(fraction).toFixed(1)}%`;
}

/** A difference, in signed percentage points. */
export function points(fraction: number | null): string {
  if (fraction === null) return "-";
  return `${tenths(fraction) > 0 ? "+" : ""}${tenths(fraction).toFixed(1)}`;
}

export function span(low: number | null, high: number | null, figure = percent): string {
  return low === null || high === null ? "-" : `${figure(low)} to ${figure(high)}`;
}

/** The first few, so that a sentence stays short however large the sweep. */
export function listed(names: readonly string[], most = 5): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(", ") + rest;
}
