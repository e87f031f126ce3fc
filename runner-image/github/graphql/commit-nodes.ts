import type { CommitRecord } from "../history.ts";
import { checkRunsOf } from "../merging.ts";
import type { Repository } from "../repository.ts";
import { connection, constant, type GraphNode, none } from "./fields.ts";

/** `branch` says which check runs apply. */
export function commitNode(
  repository: Repository,
  commit: CommitRecord,
  branch: string,
): GraphNode {
  const [messageHeadline, ...body] = commit.message.split("\n");
  const author = { ...commit.author, user: null };
  return {
    __typename: "Commit",
    oid: commit.hash,
    abbreviatedOid: commit.hash.slice(0, 7),
    url: `${repository.url}/commit/${commit.hash}`,
    message: commit.message,
    messageHeadline,
    messageBody: body.join("\n").trim(),
    author,
    authors: [author],
    authoredDate: author.date,
    committedDate: author.date,
    statusCheckRollup: () => rollupNode(repository, branch, commit.hash),
  };
}

export function rollupNode(repository: Repository, branch: string, commit: string) {
  const runs = checkRunsOf(repository.origin, branch, commit);
  if (runs.length === 0) return null;
  const results = runs.map(({ result }) => result);
  const time = repository.createdAt(1);
  const nodes = runs.map(({ id, name, result, required, summary }) => ({
    __typename: "CheckRun",
    id: `CR_${id}`,
    databaseId: id,
    name,
    title: summary,
    summary,
    isRequired: required,
    status: result === "pending" ? "IN_PROGRESS" : "COMPLETED",
    conclusion: result === "pending" ? null : constant(result),
    startedAt: time,
    completedAt: result === "pending" ? null : time,
    detailsUrl: `${repository.url}/runs/${id}`,
    checkSuite: none("workflowRun app"),
    ...none("text annotations"),
  }));
  const worst = (["failure", "pending"] as const).find((result) => results.includes(result));
  return {
    state: constant(worst ?? "success"),
    contexts: (page: object) => ({
      ...connection(nodes, page),
      checkRunCount: runs.length,
      checkRunCountsByState: [...new Set(results)].map((state) => ({
        state: constant(state),
        count: results.filter((result) => result === state).length,
      })),
      ...none("statusContextCount statusContextCountsByState"),
    }),
  };
}
