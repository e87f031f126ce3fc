import { execFileSync } from "node:child_process";
import { cliPath } from "../../tests/support/cli.ts";
import { type Benchmark, elapsedMs, median } from "./benchmark.ts";

/** The environment is empty, since settings such as NODE_EXTRA_CA_CERTS slow Node itself. */
const timeNode = (...args: string[]): Promise<number> =>
  elapsedMs(() => execFileSync(process.execPath, args, { env: {} }));

export const startUp: Benchmark = {
  defaultSize: 41,
  sizeOf: "runs of each, in turn",
  async run(size) {
    const node: number[] = [];
    const help: number[] = [];
    for (let run = 0; run < size; run++) {
      node.push(await timeNode("-e", "0"));
      help.push(await timeNode(cliPath, "--help"));
    }
    return [
      { name: "node -e 0", value: median(node), unit: "ms" },
      { name: "sweepyard --help", value: median(help), unit: "ms" },
      { name: "--help / Node", value: median(help) / median(node), unit: "x", atMost: 2 },
    ];
  },
};
