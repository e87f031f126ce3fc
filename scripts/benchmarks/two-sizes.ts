import { execFileSync } from "node:child_process";
import { elapsedMs, type Figure, median } from "./benchmark.ts";

export const rounds = 3;

/** The milliseconds that each piece of work took, each time that it was done. */
export class Timings extends Map<string, number[]> {
  async time<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const result = await work();
    this.set(name, [...(this.get(name) ?? []), performance.now() - start]);
    return result;
  }
}

async function nodeStartUpMs(): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < 21; run++) {
    times.push(await elapsedMs(() => execFileSync(process.execPath, ["-e", "0"], { env: {} })));
  }
  return median(times);
}

/** Each time at the size as a ratio to Node's start-up, and then its growth at ten times that. */
export async function* atTwoSizes(
  size: number,
  measure: (size: number) => Promise<Timings>,
): AsyncIterable<Figure> {
  const small = await measure(size);
  const node = await nodeStartUpMs();
  yield { name: "node -e 0", value: node, unit: "ms" };
  for (const [name, times] of small) {
    yield { name: `${name} / Node`, value: median(times) / node, unit: "x" };
  }
  for (const [name, times] of await measure(10 * size)) {
    const growth = median(times) / median(small.get(name) ?? []);
    yield { name: `${name}: large / small`, value: growth, unit: "x", atMost: 11 };
  }
}
