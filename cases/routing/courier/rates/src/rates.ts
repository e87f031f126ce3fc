import type { Parcel } from "./parcel.ts";

const base = 450;
const perKg = 80;

export function quote(parcel: Parcel): number {
  return base + perKg * Math.ceil(parcel.kg);
}
