import { createLogUpdate } from "log-update";
import { exitCodes } from "../errors.ts";
import { openLog, terminalLog } from "../log.ts";
import type { StoreOptions } from "../settings.ts";
import { onStopSignals } from "../stop-signals.ts";
import { withStore } from "../store/store.ts";
import { readPlan } from "../sweep/read.ts";
import {
  type LaunchOptions,
  type ResumeOptions,
  type RunOptions,
  resumeSweep,
  runSweep,
} from "../sweep/run.ts";
import type { SweepStatus } from "../sweep/status.ts";
import { nextStep, obstacles, progressLine } from "../sweep/status-text.ts";
import { plainText, print, tell } from "../terminal.ts";

type Hooks = Pick<
  LaunchOptions,
  "log" | "signal" | "abort" | "onLaunch" | "onProgress" | "progressEveryMs"
>;

type CommandOptions = LaunchOptions & StoreOptions & Pick<RunOptions, "json">;

const logEveryMs = 10_000;

export async function runCommand(path: string, options: RunOptions & StoreOptions): Promise<void> {
  await attend(options, (hooks) => runSweep(path, { ...options, ...hooks }));
}

export async function resumeCommand(
  id: string,
  options: ResumeOptions & StoreOptions,
): Promise<void> {
  await attend(options, (hooks) => resumeSweep(id, { ...options, ...hooks }));
}

/** Shows a sweep's progress, passes on Ctrl-C, and prints how it ended. */
async function attend(
  options: CommandOptions,
  go: (hooks: Hooks) => Promise<SweepStatus>,
): Promise<void> {
  const live = process.stderr.isTTY
    ? createLogUpdate(process.stderr, { showCursor: true })
    : undefined;
  const log = live ? terminalLog((text) => say(text)) : openLog();
  const say = (text: string, facts: object = {}): void => {
    live?.clear();
    if (live) tell(text);
    else log.info(facts, text);
  };
  const [pause, abort] = [new AbortController(), new AbortController()];
  let stopListening = (): void => {};

  const status = await go({
    log,
    signal: pause.signal,
    abort: abort.signal,
    onLaunch({ id, cells }) {
      say(`Sweep ${id} has ${cells.length} cells.`, { sweep: id });
      stopListening = onStopSignals((count, signal) => {
        // A fleet needs no launcher, and a dropped connection must not pause it for the night.
        if (options.redis && signal === "SIGHUP") process.exit(exitCodes.interrupted);
        (count === 1 ? pause : abort).abort();
        if (count > 1 || options.redis) return;
        say(
          "Stopping. Paid sessions that are under way finish first; Ctrl-C again stops them too.",
        );
      });
    },
    progressEveryMs: live ? undefined : logEveryMs,
    onProgress(now) {
      if (live) return live(plainText([progressLine(now), ...obstacles(now)].join("\n")));
      const { id, done, cells, running, faults, spend, secondsLeft } = now;
      log.info({ sweep: id, done, cells, running, faults, spend, secondsLeft }, "progress");
      for (const obstacle of obstacles(now)) log.warn({ sweep: id }, obstacle);
    },
  }).finally(() => stopListening());

  if (options.detach) {
    print(status.id);
    return;
  }
  const { id, phase, reason } = status;
  const ending = [`Sweep ${id}: ${phase}.`, reason, `${progressLine(status)}.`, nextStep(status)];
  say(ending.filter(Boolean).join(" "), { sweep: id, phase });
  if (phase !== "finished") {
    process.exitCode = pause.signal.aborted ? exitCodes.interrupted : exitCodes.incomplete;
  }
  if (options.score !== false) await conclude(status, options);
}

async function conclude(status: SweepStatus, options: CommandOptions): Promise<void> {
  const { textReport } = await import("../report/render.ts");
  const { afterRun } = await import("../export/after-run.ts");
  await withStore(options.store, async (store) => {
    const plan = await readPlan(store, status.id);
    const wasScored = ["finished", "incomplete", "out-of-budget"].includes(status.phase);
    if (wasScored && status.done > 0 && options.json !== true) print(await textReport(store, plan));
    const exitCode = await afterRun({ store, plan, status, options });
    process.exitCode ||= exitCode;
  });
}
