import type { Comment, Review, Thread } from "../../protocol/github.ts";
import { patchOf } from "../history.ts";
import { type Pull, type Repository, type Topic, viewer } from "../repository.ts";
import { constant, type GraphNode, none } from "./fields.ts";

export function userNode(login: string): GraphNode {
  return {
    __typename: "User",
    id: `U_${login}`,
    login,
    name: login,
    url: `https://github.com/${login}`,
    ...none("databaseId email projectsV2 organizations"),
  };
}

export function labelNode(name: string): GraphNode {
  return {
    __typename: "Label",
    id: `LA_${name}`,
    name,
    color: "ededed",
    ...none("description isDefault url createdAt updatedAt"),
  };
}

/** What issues, pull requests, reviews and comments have in common. */
export function remarkFields(
  repository: Repository,
  prefix: string,
  { id, author, body }: Comment,
): GraphNode {
  const createdAt = repository.createdAt(id);
  return {
    id: `${prefix}_${id}`,
    databaseId: id,
    fullDatabaseId: String(id),
    author: userNode(author),
    authorAssociation: "MEMBER",
    viewerDidAuthor: author === viewer,
    body,
    bodyText: body,
    createdAt,
    publishedAt: createdAt,
    updatedAt: createdAt,
    ...none("reactionGroups reactions includesCreatedEdit lastEditedAt"),
    ...none("isMinimized minimizedReason isPinned"),
  };
}

export function commentNode(repository: Repository, topic: Topic, comment: Comment): GraphNode {
  return {
    __typename: "IssueComment",
    ...remarkFields(repository, "IC", comment),
    url: `${repository.urlOf(topic)}#issuecomment-${comment.id}`,
  };
}

export function reviewNode(repository: Repository, pull: Pull, review: Review): GraphNode {
  return {
    __typename: "PullRequestReview",
    ...remarkFields(repository, "PRR", review),
    state: constant(review.state),
    submittedAt: repository.createdAt(review.id),
    url: `${repository.urlOf(pull)}#pullrequestreview-${review.id}`,
    commit: { oid: pull.headCommit },
    comments: () =>
      pull.threads.flatMap((thread) =>
        thread.comments
          .filter((comment) => comment.review === review.id)
          .map((comment) => threadCommentNode(repository, pull, thread, comment)),
      ),
  };
}

function placeFields({ path, line }: Thread): GraphNode {
  return { path, line, originalLine: line, ...none("startLine originalStartLine") };
}

export function threadNode(repository: Repository, pull: Pull, thread: Thread): GraphNode {
  return {
    __typename: "PullRequestReviewThread",
    id: `PRRT_${thread.id}`,
    ...placeFields(thread),
    diffSide: "RIGHT",
    subjectType: "LINE",
    isResolved: thread.resolved,
    isCollapsed: thread.resolved,
    viewerCanReply: true,
    viewerCanResolve: !thread.resolved,
    viewerCanUnresolve: thread.resolved,
    comments: thread.comments.map((one) => threadCommentNode(repository, pull, thread, one)),
    ...none("isOutdated resolvedBy"),
  };
}

export function threadCommentNode(
  repository: Repository,
  pull: Pull,
  thread: Thread,
  comment: Comment,
): GraphNode {
  const [first = comment] = thread.comments;
  return {
    __typename: "PullRequestReviewComment",
    ...remarkFields(repository, "PRRC", comment),
    ...placeFields(thread),
    url: `${repository.urlOf(pull)}#discussion_r${comment.id}`,
    state: "SUBMITTED",
    diffHunk: () => patchOf(repository.origin, pull, thread.path),
    commit: { oid: pull.headCommit },
    replyTo: () => (first === comment ? null : threadCommentNode(repository, pull, thread, first)),
    ...none("outdated"),
  };
}
