import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../package-root.ts";
import type { Report } from "../report/report.ts";
import { reportView } from "./report-view.ts";
import { visibleJson } from "./visible-json.ts";

function built(name: string): string {
  return readFileSync(join(packageRoot, "dist/viewer", name), "utf8");
}

function allowed(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** The policy lets only this script and this style run, and only the served page make a request. */
export function pageOf(entry: "file" | "served", data: unknown = null): string {
  const [script, style] = [built(`${entry}.js`), built("style.css")];
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    `connect-src ${entry === "served" ? "'self'" : "'none'"}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const parts: Record<string, string> = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    style: `<style>${style}</style>`,
    data: `<script type="application/json" id="data">${visibleJson(data)}</script>`,
    licences: `<!--\n${built("licences.txt")}-->`,
    script: `<script>${script}</script>`,
  };
  return built("page.html").replace(/<!--(\w+)-->/g, (_, name: string) => parts[name] ?? "");
}

/** The report as one file that needs no network. */
export function renderHtml(report: Report): string {
  return pageOf("file", reportView(report));
}
