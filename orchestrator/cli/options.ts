import { InvalidArgumentError, Option } from "commander";
import { defaultStore, sandboxKinds } from "../settings.ts";

/** An empty value, as from a variable that is not filled in, must not make "." the store. */
export const storeOption = (): Option =>
  new Option("--store <location>", "a folder, or s3://bucket/prefix")
    .env("SWEEPYARD_STORE")
    .argParser((location) => location || defaultStore)
    .default(defaultStore);

export const redisOption = (): Option =>
  new Option("--redis <url>", "the Redis of a fleet of workers").env("SWEEPYARD_REDIS_URL");

export const imageOption = (): Option =>
  new Option("--image <name>", "the runner image (default: the one `image build` makes)").env(
    "SWEEPYARD_IMAGE",
  );

export const sandboxOption = (): Option =>
  new Option("--sandbox <kind>", "`process` isolates nothing, and runs only the scripted host")
    .choices(sandboxKinds)
    .default("docker");

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function nonNegativeNumber(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text))
    throw new InvalidArgumentError("Give a number, such as 2.5.");
  return Number(text);
}

export function share(text: string): number {
  const value = nonNegativeNumber(text);
  if (value > 1) throw new InvalidArgumentError("Give a fraction from 0 to 1, such as 0.8.");
  return value;
}

export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
