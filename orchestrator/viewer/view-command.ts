import { openLog } from "../log.ts";
import { onStopSignals } from "../stop-signals.ts";
import { listSweepIds, readPlan } from "../sweep/read.ts";
import { withYard } from "../sweep/yard.ts";
import { print, tell } from "../terminal.ts";
import { startViewer, type ViewerOptions } from "./server.ts";

export function viewCommand(
  id: string | undefined,
  flags: ViewerOptions & { store: string },
): Promise<void> {
  return withYard({ store: flags.store, log: openLog() }, async (yard) => {
    // A wrong id or a store out of reach is told here, and not first in the browser.
    await (id ? readPlan(yard.store, id) : listSweepIds(yard.store));
    const viewer = await startViewer(yard, flags);
    const stopped = new Promise((resolve) => onStopSignals(resolve));
    print(viewer.url + (id ? `#/sweeps/${id}` : ""));
    tell("Open that address in a browser. Ctrl-C stops the viewer.");
    await stopped;
    viewer.close();
  });
}
