export function parseTime(text: string): number {
  const match = /^(\d\d):(\d\d)$/.exec(text);
  if (!match) throw new RangeError(`Not a time: ${text}`);
  const [hours, minutes] = [Number(match[1]), Number(match[2])];
  if (hours > 23) throw new RangeError(`Not a time: ${text}`);
  return hours * 60 + minutes;
}

export function formatTime(time: number): string {
  return [Math.floor(time / 60), time % 60].join(":");
}
