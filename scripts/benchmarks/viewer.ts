import type { Browser } from "playwright-core";
import { openBrowser, startView } from "../../tests/support/browser.ts";
import { cliOutput } from "../../tests/support/cli.ts";
import { tempFolder } from "../../tests/support/folders.ts";
import type { Benchmark } from "./benchmark.ts";
import { sessionFileOf } from "./command-lines.ts";
import { sweepInFolder } from "./made-up-sweep.ts";
import { atTwoSizes, rounds, Timings } from "./two-sizes.ts";

interface Page {
  /** After `#/`. */
  path: string;
  /** After `api/`, where that differs. */
  route?: string;
  /** What shows that the page has drawn its data. */
  drawn: string;
}

async function ask(url: string, body?: object): Promise<string> {
  const { origin } = new URL(url);
  const write = body && { method: "POST", headers: { origin }, body: JSON.stringify(body) };
  const response = await fetch(url, write);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url}: ${response.status} ${text}`);
  return text;
}

function pagesOf(item: string, pair: string, imported: string): Record<string, Page> {
  return {
    sweeps: { path: "sweeps", drawn: ".card" },
    report: { path: "sweeps/s", route: "sweeps/s/report", drawn: "main svg" },
    sessions: { path: "sweeps/s/sessions", drawn: "tbody tr" },
    "a session": { path: "sweeps/s/sessions/0-1-00", drawn: ".verdicts" },
    "review queue": { path: "sweeps/s/review", drawn: "tbody tr" },
    "a review item": { path: `sweeps/s/review/${item}`, drawn: ".transcript" },
    comparisons: { path: "sweeps/s/compare", drawn: "text=Start comparing" },
    "a pair": { path: `sweeps/s/compare/${pair}`, drawn: "text=A is better" },
    trust: { path: "sweeps/s/trust", drawn: "tbody tr" },
    "an import": { path: `imports/${imported}`, drawn: ".transcript" },
  };
}

async function timePages(browser: Browser, url: string, imported: string): Promise<Timings> {
  const timings = new Timings();
  const api = `${url}api/sweeps/s`;
  const [item] = JSON.parse(await ask(`${api}/review`));
  await timings.time("route: open a comparison", () =>
    ask(`${api}/compare`, { arms: ["bare", "skills"] }),
  );
  const [comparison] = JSON.parse(await ask(`${api}/compare`)).comparisons;
  const pages = Object.entries(pagesOf(item.id, comparison.pairs[0].id, imported));
  const tab = await browser.newPage();
  tab.setDefaultTimeout(120_000);
  for (let round = 1; round <= rounds; round++) {
    for (const [name, { path, route = path, drawn }] of pages) {
      await timings.time(`route: ${name}`, () => ask(`${url}api/${route}`));
      await tab.goto("about:blank");
      await timings.time(`paint: ${name}`, async () => {
        await tab.goto(`${url}#/${path}`);
        await tab.waitForSelector(drawn);
        await tab.evaluate(() => new Promise(requestAnimationFrame));
      });
      // The report's page goes on to read the trend, which would slow the next request.
      if (name === "report") await tab.waitForLoadState("networkidle");
    }
    const label = { value: "defect", reason: "Made up." };
    await timings.time("route: label an item", () => ask(`${api}/review/${item.id}`, label));
  }
  await tab.close();
  return timings;
}

async function measure(browser: Browser, size: number): Promise<Timings> {
  const env = { SWEEPYARD_STORE: (await sweepInFolder(size)).store, HOME: tempFolder() };
  const session = (...args: string[]) => cliOutput(["session", ...args], { env });
  const file = sessionFileOf(size);
  const { digest } = JSON.parse(await session("preview", file, "--json"));
  const imported = (await session("import", file, "--expect", digest)).trim();
  const view = await startView(["--imports"], { env });
  return timePages(browser, view.url, imported).finally(() => view.stop());
}

export const viewer: Benchmark = {
  defaultSize: 1440,
  sizeOf: "stored sessions or imported lines, and then ten times as many",
  async *run(size) {
    const browser = await openBrowser();
    try {
      yield* atTwoSizes(size, (sessions) => measure(browser, sessions));
    } finally {
      await browser.close();
    }
  },
};
