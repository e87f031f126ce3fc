export interface Room {
  name: string;
  seats: number;
}

export const rooms: Room[] = [
  { name: "Nook", seats: 2 },
  { name: "Attic", seats: 6 },
  { name: "Hall", seats: 14 },
];

export function smallestRoomFor(people: number): Room {
  const room = rooms.find(({ seats }) => seats > people);
  if (!room) throw new RangeError(`No room seats ${people}.`);
  return room;
}
