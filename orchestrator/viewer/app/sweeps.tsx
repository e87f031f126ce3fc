import type { ReportView, TrendView } from "../report-view.ts";
import type { Progress, SweepListing } from "../sweep-routes.ts";
import { Fault, Loaded, useApi } from "./api.tsx";
import { Badge, Choice, Title } from "./parts.tsx";
import { Drill } from "./report/drill.tsx";
import { ReportPage } from "./report/report-page.tsx";
import { addressOf, pathOf } from "./route.ts";

function ProgressBar({ done, cells, line }: Progress) {
  return (
    <span>
      <progress value={done} max={cells} aria-label="Sessions done" />
      {line}
    </span>
  );
}

function SweepRow(sweep: Progress) {
  return (
    <li class="card">
      <header>
        <h2>
          <a href={addressOf(["sweeps", sweep.id])}>{sweep.id}</a> <Badge text={sweep.phase} />{" "}
          {sweep.scripted && <Badge text="scripted" />}
        </h2>
        <span class="muted">
          {sweep.name}, {sweep.createdAt.slice(0, 16).replace("T", " ")} UTC
        </span>
      </header>
      <p class="muted">
        <ProgressBar {...sweep} />
      </p>
    </li>
  );
}

export function SweepList() {
  const listing = useApi<SweepListing>("sweeps", {
    live: ({ sweeps }) => sweeps.length === 0 || sweeps.some(({ phase }) => phase === "running"),
  });
  return (
    <>
      <Title text="Sweeps" />
      <Loaded from={listing}>
        {({ sweeps, total, location }) => (
          <>
            <p class="muted">
              {total > sweeps.length ? `The newest ${sweeps.length} of ${total}` : total} in{" "}
              {location}
            </p>
            <ul class="cards">
              {sweeps.map((sweep) => (
                <SweepRow key={sweep.id} {...sweep} />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </>
  );
}

function SweepReport({ progress, baseline }: { progress: Progress; baseline?: string }) {
  const { id, phase } = progress;
  const report = useApi<ReportView>(pathOf(["sweeps", id, "report"], { baseline }), {
    version: phase,
    live: () => phase === "running",
  });
  const trend = useApi<TrendView>(pathOf(["sweeps", id, "trend"]), { version: phase });
  const rebase = (arm: string) => location.assign(addressOf(["sweeps", id], { baseline: arm }));
  return (
    <Drill.Provider
      value={(filter, sweep = id) => addressOf(["sweeps", sweep, "sessions"], filter)}
    >
      <Loaded from={report}>
        {(value) => (
          <ReportPage report={value} trend={trend.value}>
            <Choice
              label="Baseline"
              value={value.baseline}
              options={value.arms}
              onChange={rebase}
            />
          </ReportPage>
        )}
      </Loaded>
      <Fault error={trend.error} />
    </Drill.Provider>
  );
}

export function SweepPage({ sweep, baseline }: { sweep: string; baseline?: string }) {
  const progress = useApi<Progress>(pathOf(["sweeps", sweep, "progress"]), {
    live: ({ phase }) => phase !== "finished",
  });
  return (
    <Loaded from={progress}>
      {(value) => (
        <>
          <p class="standing">
            <span role="status">
              <Badge text={value.phase} />
            </span>
            <ProgressBar {...value} />
            {value.reason} {value.nextStep}
          </p>
          <SweepReport progress={value} baseline={baseline} />
        </>
      )}
    </Loaded>
  );
}
