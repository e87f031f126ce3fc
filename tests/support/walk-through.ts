import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { bareEnv, cliPath } from "./cli.ts";
import { examplesOf } from "./examples.ts";
import { tempFolder, writeFolder } from "./folders.ts";
import { type Env, exec } from "./stack.ts";

const strictBash = ["-euo", "pipefail", "-c"];

/** Runs the `sh` blocks of pages in order, as a reader would, except those marked `not-run`. */
export function walkThrough(pages: string[], { cwd, env }: { cwd: string; env: Env }) {
  const blocks = pages
    .flatMap(examplesOf)
    .filter(({ language, label }) => language === "sh" && label !== "not-run")
    .map(({ text }) => text);
  const bin = writeFolder({
    sweepyard: `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" "$@"\n`,
  });
  const options = {
    cwd,
    env: { ...bareEnv(tempFolder()), PATH: `${bin}:${process.env.PATH}`, ...env },
  };
  onTestFinished(() => expect(blocks, "the blocks that were never run").toEqual([]));

  async function run(count: number): Promise<string> {
    const script = blocks.splice(0, count).join("\n");
    return (await exec("bash", [...strictBash, script], options)).stdout;
  }

  return {
    /** Runs the blocks before the first that holds `text`, and returns their standard output. */
    runUntil(text: string): Promise<string> {
      const index = blocks.findIndex((block) => block.includes(text));
      expect(index, `the block with "${text}"`).not.toBe(-1);
      return run(index);
    },

    runRest: (): Promise<string> => run(blocks.length),

    /** Starts the next block, which serves until the test ends. Returns the output that matches. */
    async serve(ready: RegExp): Promise<string> {
      const server = spawn("bash", [...strictBash, blocks.shift() ?? ""], {
        ...options,
        detached: true,
      });
      const closed = once(server, "close");
      onTestFinished(async () => {
        if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGTERM");
        await closed;
      });
      let output = "";
      for (const stream of [server.stdout, server.stderr]) {
        stream.setEncoding("utf8").on("data", (text) => {
          output += text;
        });
      }
      await expect.poll(() => output, { timeout: 120_000 }).toMatch(ready);
      return ready.exec(output)?.[0] ?? "";
    },

    /** The address that the next block, `sweepyard view`, serves. It ends in `/`. */
    view(): Promise<string> {
      return this.serve(/http:\/\/127\.0\.0\.1:[^#\s]+\/(?=[#\n])/);
    },
  };
}
