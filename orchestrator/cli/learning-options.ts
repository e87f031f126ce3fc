import { InvalidArgumentError, Option } from "commander";
import { nonNegativeNumber, positiveInteger } from "./options.ts";

export function someText(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It cannot be empty.");
  return text.trim();
}

export function share(text: string): number {
  if (nonNegativeNumber(text) > 1) throw new InvalidArgumentError("Give a number from 0 to 1.");
  return Number(text);
}

export const expectRevisionOption = (): Option =>
  new Option("--expect-revision <number>", "the scope's revision now; 0 before its first")
    .argParser((text) => (text === "0" ? 0 : positiveInteger(text)))
    .makeOptionMandatory();
