import { outcomeOf, Refusal, unsupported } from "../refusal.ts";
import { type Repository, viewer } from "../repository.ts";
import { search } from "../search.ts";
import { Body, type Routes } from "./call.ts";
import { issueRoutes } from "./issue-routes.ts";
import { pullRoutes } from "./pull-routes.ts";
import { repositoryRoutes } from "./repository-routes.ts";
import { topicShape, userShape } from "./shapes.ts";

export interface RestRequest {
  method: string;
  url: URL;
  accept: string;
  /** Throws a refusal if the body is not JSON. */
  json(): Record<string, unknown>;
}

export interface Answer {
  status: number;
  body?: object | string;
  headers?: Record<string, string>;
}

const accountRoutes: Routes = {
  "GET ": () => ({}),
  "GET /user": () => userShape(viewer),
  "GET /search/issues": ({ repository, query }) => {
    const items = search(repository, query.get("q") ?? "").map((topic) => ({
      ...topicShape(repository, topic),
      repository_url: `https://api.github.com/repos/${repository.name}`,
    }));
    return { total_count: items.length, incomplete_results: false, items };
  },
};

const compile = (routes: Routes, prefix: string) =>
  Object.entries(routes).map(([key, handle]) => {
    const source = key
      .replace(" ", ` ${prefix}`)
      .replace(/:(number|id)/g, "(?<$1>\\d+)")
      .replace(":name", "(?<name>.+)");
    return { pattern: new RegExp(`^${source}/?$`), handle };
  });

const routes = [
  ...compile(accountRoutes, ""),
  ...compile({ ...repositoryRoutes, ...issueRoutes, ...pullRoutes }, "/repos/(?<repo>[^/]+/[^/]+)"),
];

/** Answers a request, and records it. */
export function answerRest(repository: Repository, request: RestRequest): Answer {
  const { method, url } = request;
  const call = {
    type: "github-call",
    operation: `${method} ${url.pathname}`.slice(0, 200),
    writes: !["GET", "HEAD"].includes(method) && !url.pathname.endsWith("/generate-notes"),
  } as const;
  try {
    const body = dispatch(repository, request);
    repository.emit({ ...call, outcome: "ok" });
    if (body === undefined) return { status: 204 };
    if (method === "GET" && Array.isArray(body)) return page(body, url);
    return { status: method === "POST" && call.writes ? 201 : 200, body };
  } catch (error) {
    const result = outcomeOf(error);
    repository.emit({ ...call, ...result });
    const status = error instanceof Refusal ? error.status : 501;
    return { status, body: { message: result.reason, status: String(status) } };
  }
}

function dispatch(repository: Repository, { method, url, accept, json }: RestRequest) {
  const line = `${method === "HEAD" ? "GET" : method} ${url.pathname}`;
  for (const { pattern, handle } of routes) {
    const match = pattern.exec(decodeURIComponent(line));
    if (!match) continue;
    const { repo, number, id, name = "" } = match.groups ?? {};
    if (repo && !repository.isNamed(repo)) throw new Refusal("Not Found", 404);
    const path = { number: Number(number), id: Number(id), name };
    return handle({ repository, ...path, query: url.searchParams, accept, body: new Body(json()) });
  }
  return unsupported(line);
}

function page(all: unknown[], url: URL): Answer {
  const size = Math.min(Number(url.searchParams.get("per_page")) || 30, 100);
  const number = Number(url.searchParams.get("page")) || 1;
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  return {
    status: 200,
    body: all.slice((number - 1) * size, number * size),
    headers: number * size < all.length ? { link: `<${next}>; rel="next"` } : {},
  };
}
