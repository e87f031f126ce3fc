import type { Issue } from "../../protocol/github.ts";
import { commitsOf, filesOf } from "../history.ts";
import { conflicts, mergeState, reviewDecision } from "../merging.ts";
import { isPull, type Pull, type Repository, type Topic, viewer } from "../repository.ts";
import { latestReviews } from "../reviews.ts";
import { issuesClosedBy } from "../topics.ts";
import { commitNode, rollupNode } from "./commit-nodes.ts";
import { constant, type GraphNode, none } from "./fields.ts";
import {
  commentNode,
  labelNode,
  remarkFields,
  reviewNode,
  threadNode,
  userNode,
} from "./remark-nodes.ts";
// biome-ignore lint/suspicious/noImportCycles: a repository and its topics name each other in the graph.
import { refNode, repositoryNode } from "./repository-node.ts";

export function topicNode(repository: Repository, topic: Topic): GraphNode {
  const closed = topic.state !== "open";
  return {
    ...remarkFields(repository, isPull(topic) ? "PR" : "I", topic),
    number: topic.number,
    title: topic.title,
    url: repository.urlOf(topic),
    state: constant(topic.state),
    closed,
    closedAt: closed ? repository.createdAt(topic.id) : null,
    labels: topic.labels.map(labelNode),
    assignees: topic.assignees.map(userNode),
    assignedActors: topic.assignees.map(userNode),
    comments: () => topic.comments.map((comment) => commentNode(repository, topic, comment)),
    repository: () => repositoryNode(repository),
    viewerCanUpdate: true,
    ...none("milestone projectCards projectItems locked activeLockReason"),
    ...(isPull(topic) ? pullFields(repository, topic) : issueFields(repository, topic)),
  };
}

function issueFields(repository: Repository, issue: Issue): GraphNode {
  return {
    __typename: "Issue",
    stateReason: issue.state === "closed" ? "COMPLETED" : null,
    closedByPullRequestsReferences: () =>
      repository.pulls
        .filter((pull) => issuesClosedBy(repository, pull).includes(issue))
        .map((pull) => topicNode(repository, pull)),
    subIssuesSummary: none("total completed percentCompleted"),
    ...none("issueType parent subIssues blockedBy blocking relatesTo linkedBranches"),
    ...none("pinnedIssueComment issueFieldValues"),
  };
}

function pullFields(repository: Repository, pull: Pull): GraphNode {
  const { origin } = repository;
  const merged = pull.state === "merged";
  const createdAt = repository.createdAt(pull.id);
  const reviewNodes = (reviews: Pull["reviews"]) =>
    reviews.map((review) => reviewNode(repository, pull, review));
  const total = (side: "additions" | "deletions") =>
    filesOf(origin, pull).reduce((sum, file) => sum + file[side], 0);
  return {
    __typename: "PullRequest",
    isDraft: pull.draft,
    baseRefName: pull.base,
    baseRefOid: pull.baseCommit,
    baseRef: () => refNode(repository, `refs/heads/${pull.base}`),
    baseRepository: () => repositoryNode(repository),
    headRefName: pull.head,
    headRefOid: pull.headCommit,
    headRef: () => refNode(repository, `refs/heads/${pull.head}`),
    headRepository: () => repositoryNode(repository),
    headRepositoryOwner: () => repositoryNode(repository).owner,

    additions: () => total("additions"),
    deletions: () => total("deletions"),
    changedFiles: () => filesOf(origin, pull).length,
    files: () =>
      filesOf(origin, pull).map((file) => ({ ...file, changeType: constant(file.change) })),
    commits: () =>
      commitsOf(origin, pull).map((one) => ({ commit: commitNode(repository, one, pull.head) })),
    statusCheckRollup: () => rollupNode(repository, pull.head, pull.headCommit),

    reviews: () => reviewNodes(pull.reviews),
    latestReviews: () => reviewNodes(latestReviews(pull.reviews)),
    reviewDecision: constant(reviewDecision(origin, pull) ?? "") || null,
    reviewRequests: pull.reviewers.map((login) => ({ requestedReviewer: userNode(login) })),
    reviewThreads: () => pull.threads.map((thread) => threadNode(repository, pull, thread)),

    mergeable: () => (conflicts(origin, pull) ? "CONFLICTING" : "MERGEABLE"),
    mergeStateStatus: () => constant(mergeState(origin, pull)),
    merged,
    mergedAt: merged ? createdAt : null,
    mergedBy: merged ? userNode(viewer) : null,
    mergeCommit: pull.mergeCommit && { oid: pull.mergeCommit },
    autoMergeRequest: pull.autoMerge && {
      mergeMethod: constant(pull.autoMerge),
      enabledAt: createdAt,
      enabledBy: userNode(viewer),
      ...none("authorEmail commitBody commitHeadline"),
    },
    closingIssuesReferences: () =>
      issuesClosedBy(repository, pull).map((issue) => topicNode(repository, issue)),
    ...none("isCrossRepository maintainerCanModify potentialMergeCommit viewerCanMergeAsAdmin"),
    ...none("isInMergeQueue isMergeQueueEnabled mergeQueueEntry stack stackEntry"),
  };
}
