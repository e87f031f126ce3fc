export interface Booking {
  room: string;
  start: number;
  end: number;
}

export const opens = 8 * 60;
export const closes = 18 * 60;

export function overlaps(a: Booking, b: Booking): boolean {
  return a.room === b.room && a.start <= b.end && b.start <= a.end;
}

export function book(bookings: Booking[], wanted: Booking): Booking[] {
  if (wanted.start < opens || wanted.end > closes) throw new RangeError("The office is closed.");
  if (bookings.some((other) => overlaps(other, wanted))) throw new Error("The room is taken.");
  return [...bookings, wanted];
}
