import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { type CliOptions, startCli } from "./cli.ts";
import { tempFolder } from "./folders.ts";

/** Chromium, from PATH. The caller closes it. */
export function openBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
    env: { PATH: process.env.PATH ?? "", HOME: tempFolder() },
  });
}

/** A page for one test, which fails if its script throws or it breaks its content security policy. */
export async function openPage(
  browser: Browser,
  url: string,
  options?: BrowserContextOptions,
): Promise<Page> {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Runs `sweepyard view`. The address ends in `/`, and a page's own follows it: `#/sweeps/ID`. */
export async function startView(args: string[], options?: CliOptions) {
  const view = startCli(["view", ...args], options);
  await view.until(/Open that address/);
  // The address is written first, but comes by another pipe.
  while (!view.stdout.endsWith("\n")) await setTimeout(10);
  return { url: view.stdout.trim().replace(/#.*/, ""), stop: view.stop };
}
