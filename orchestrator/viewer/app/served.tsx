import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ImportList, ImportPage } from "./imports.tsx";
import { Comparisons } from "./review/comparisons.tsx";
import { ItemPage } from "./review/item-page.tsx";
import { PairPage } from "./review/pair-page.tsx";
import { Queue } from "./review/queue.tsx";
import { TrustPage } from "./review/trust-page.tsx";
import { addressOf, type Route, useRoute } from "./route.ts";
import { SessionList } from "./sessions/session-list.tsx";
import { SessionPage } from "./sessions/session-page.tsx";
import { SweepList, SweepPage } from "./sweeps.tsx";

const tabs = [
  { label: "Report", path: [] },
  { label: "Sessions", path: ["sessions"] },
  { label: "Review", path: ["review"] },
  { label: "Compare blind", path: ["compare"] },
  { label: "Trust", path: ["trust"] },
];

function Page({ path, query }: Route) {
  const [area, sweep, tab, id] = path;
  if (area === "imports") return path[1] ? <ImportPage id={path[1]} /> : <ImportList />;
  if (!sweep) return <SweepList />;
  switch (tab) {
    case "sessions":
      return id ? (
        <SessionPage sweep={sweep} id={id} query={query} />
      ) : (
        <SessionList sweep={sweep} query={query} />
      );
    case "review":
      return id ? <ItemPage sweep={sweep} id={id} /> : <Queue sweep={sweep} />;
    case "compare":
      return id ? <PairPage sweep={sweep} id={id} /> : <Comparisons sweep={sweep} />;
    case "trust":
      return <TrustPage sweep={sweep} />;
    default:
      return <SweepPage sweep={sweep} baseline={query.get("baseline") ?? undefined} />;
  }
}

function Navigation({ path: [area, name, tab] }: Route) {
  const sweep = area === "sweeps" && name;
  return (
    <nav aria-label="Pages" class="top">
      <a href="#/" class="brand">
        Sweepyard
      </a>
      {sweep ? (
        <span class="muted">{sweep}</span>
      ) : (
        <a href="#/imports" aria-current={area === "imports" && "page"}>
          Imported sessions
        </a>
      )}
      {sweep &&
        tabs.map(({ label, path }) => (
          <a href={addressOf(["sweeps", sweep, ...path])} aria-current={path[0] === tab && "page"}>
            {label}
          </a>
        ))}
    </nav>
  );
}

function App() {
  const route = useRoute();
  const page = route.path.join("/");
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    // As after a real page load, the keyboard and a screen reader start from the new page's top.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);
  return (
    <>
      <Navigation {...route} />
      <main key={page} ref={main} tabIndex={-1}>
        <Page {...route} />
      </main>
    </>
  );
}

render(<App />, document.body);
