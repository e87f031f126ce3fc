import { render } from "preact";
import type { ReportView } from "../report-view.ts";
import { ReportPage } from "./report/report-page.tsx";

const report: ReportView = JSON.parse(document.getElementById("data")?.textContent ?? "");

render(
  <main>
    <ReportPage report={report} trend={report.trend} />
  </main>,
  document.body,
);
