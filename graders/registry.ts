import type { CheckType } from "./check-type.ts";

const all: CheckType[] = [];

export const checkTypes: ReadonlyMap<string, CheckType> = new Map(
  all.map((checkType) => [checkType.type, checkType]),
);
