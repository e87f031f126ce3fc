import { InvalidArgumentError, Option } from "commander";
import { positiveInteger } from "./options.ts";

export function someText(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It cannot be empty.");
  return text.trim();
}

export const expectRevisionOption = (): Option =>
  new Option("--expect-revision <number>", "the scope's revision now; 0 before its first")
    .argParser((text) => (text === "0" ? 0 : positiveInteger(text)))
    .makeOptionMandatory();
