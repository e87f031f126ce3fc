export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

export interface Settings {
  sandbox: "docker" | "process";
}

export interface Benchmark {
  defaultSize: number;
  /** What the size counts. */
  sizeOf: string;
  /** A long one yields each figure as soon as it has it. */
  run(size: number, settings: Settings): Promise<Figure[]> | AsyncIterable<Figure>;
}

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
