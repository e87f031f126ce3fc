export interface Parcel {
  id: string;
  kg: number;
  recipient: { firstName: string; lastName: string; city: string };
  status: "registered" | "cancelled";
  registeredAt: number;
}

const maxKg = 30;

export function register(details: Pick<Parcel, "id" | "kg" | "recipient">): Parcel {
  if (details.kg > maxKg) throw new RangeError("Too heavy.");
  return { ...details, status: "registered", registeredAt: Date.now() };
}

export function cancel(parcel: Parcel): Parcel {
  return { ...parcel, status: "cancelled" };
}
