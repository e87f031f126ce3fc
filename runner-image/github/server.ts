import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { StartGithub } from "../origin/remote.ts";
import { executeGraphql } from "./graphql/execute.ts";
import { blockersOf, followBranches } from "./merging.ts";
import { outcomeOf, Refusal } from "./refusal.ts";
import { Repository } from "./repository.ts";
import { type Answer, answerRest } from "./rest/route.ts";
import { markSeeded, plantSeed } from "./seed.ts";

const maxRequestBytes = 1024 * 1024;

export const startGithub: StartGithub = (origin, emit) => {
  const repository = new Repository(origin, emit);
  plantSeed(repository);
  origin.afterPush = () => followBranches(repository);

  const server = createServer(async (request, response) => {
    const { status, body, headers } = await answer(repository, request).catch((error): Answer => {
      const result = outcomeOf(error);
      emit({ type: "github-call", operation: "request", writes: false, ...result });
      return { status: 400, body: { message: result.reason } };
    });
    const plain = typeof body === "string";
    response.writeHead(status, {
      "content-type": `${plain ? "text/plain" : "application/json"}; charset=utf-8`,
      "x-oauth-scopes": "read:org, repo, workflow",
      ...headers,
    });
    response.end(plain ? body : JSON.stringify(body));
  });

  return {
    accept: (socket) => server.emit("connection", socket),
    markSeeded: () => markSeeded(repository),
    state: () => ({
      repository: repository.name,
      issues: repository.issues,
      pullRequests: repository.pulls.map((pull) => ({
        ...pull,
        blockers: blockersOf(origin, pull),
      })),
      releases: repository.releases,
    }),
  };
};

async function answer(repository: Repository, request: IncomingMessage): Promise<Answer> {
  const url = new URL(`https://api.github.com${request.url}`);
  const { method = "GET", headers } = request;
  let received = 0;
  request.on("data", (chunk: Buffer) => {
    received += chunk.length;
    if (received > maxRequestBytes) request.destroy(new Refusal("The request is too large"));
  });
  const body = await text(request);
  function json(): Record<string, unknown> {
    try {
      return Object(JSON.parse(body || "{}"));
    } catch {
      throw new Refusal("Problems parsing JSON", 400);
    }
  }
  if (url.pathname === "/graphql") return { status: 200, body: executeGraphql(repository, json()) };
  return answerRest(repository, { method, url, accept: headers.accept ?? "", json });
}
