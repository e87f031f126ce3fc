import { percent, span } from "../stats/figures.ts";
import { groups } from "../stats/lists.ts";
import { keyOf } from "../stats/rows.ts";
import { withStore } from "../store/store.ts";
import { print, printJson } from "../terminal.ts";
import { spoilsComparison } from "./changes.ts";
import { renderBlocks, section } from "./document.ts";
import { readTrend, type Trend } from "./trend.ts";

export function marksOf({ changes, scripted, sessions, planned }: Trend["sweeps"][number]): string {
  const marks = [
    ...groups(changes, ({ kind }) => kind).map(([{ kind }]) => `${kind} changed`),
    changes.some(spoilsComparison) && "not comparable with the last",
    sessions < planned && `${sessions} of ${planned} sessions`,
    scripted && "scripted",
  ];
  return marks.filter(Boolean).join("; ");
}

function renderTrend({ suite, sweeps }: Trend, format: "text" | "md"): string {
  const points = sweeps.flatMap((sweep) => sweep.scores.map((score) => ({ sweep, ...score })));
  const tables = groups(points, ({ model, arm }) => keyOf(model, arm)).flatMap((series) =>
    section(
      `${series[0].arm} with ${series[0].model}`,
      ["sweep", "date", "score", "95% interval", "notes"],
      series.map(({ sweep, score, low, high }) => [
        sweep.id,
        sweep.createdAt.slice(0, 10),
        percent(score),
        span(low, high),
        marksOf(sweep),
      ]),
    ),
  );
  const changes = sweeps.flatMap(({ id, changes }) => changes.map(({ text }) => `${id}: ${text}`));
  return renderBlocks([{ title: `Trend of ${suite}` }, ...tables, { list: changes }], format);
}

export async function trendCommand(
  suite: string | undefined,
  flags: { store: string; last?: number; format: "text" | "json" | "md" },
): Promise<void> {
  const trend = await withStore(flags.store, (store) => readTrend(store, suite, flags.last));
  if (flags.format === "json") printJson(trend, 2);
  else print(renderTrend(trend, flags.format));
}
