import type * as Schema from "@octokit/graphql-schema";
import { blockersOf, followBranches, type MergeMethod, merge } from "../merging.ts";
import { Refusal, unsupported } from "../refusal.ts";
import type { Pull, Repository, Topic } from "../repository.ts";
import { addReview, addThread, reply, requestReviews } from "../reviews.ts";
import {
  addComment,
  commentById,
  edit,
  openIssue,
  openPull,
  reword,
  type TopicEdit,
} from "../topics.ts";
import type { GraphNode } from "./fields.ts";
import { pullById, threadById, topicById } from "./queries.ts";
import { commentNode, reviewNode, threadCommentNode, threadNode } from "./remark-nodes.ts";
import { topicNode } from "./topic-nodes.ts";

type Ids = string[] | null | undefined;
const names = (ids: Ids) => ids?.map((id) => id.replace(/^[A-Z]+_/, ""));

/** Each takes its `input`, which the schema has already validated. */
export function mutations(repository: Repository): Record<string, (input: never) => GraphNode> {
  return { ...topicMutations(repository), ...pullMutations(repository), ...threads(repository) };
}

/** Payloads differ only in what they call the issue or pull request. */
function payload(repository: Repository, topic: Topic): GraphNode {
  const node = topicNode(repository, topic);
  return { issue: node, pullRequest: node, labelable: node, assignable: node };
}

function topicMutations(repository: Repository) {
  const topic = (id: string) => topicById(repository, id);
  const change = (id: string, fields: TopicEdit) =>
    payload(repository, edit(repository, topic(id), fields));
  const lists = (input: { labelIds?: Ids; assigneeIds?: Ids }) => ({
    labels: names(input.labelIds),
    assignees: names(input.assigneeIds),
  });
  return {
    createIssue: (input: Schema.CreateIssueInput) =>
      payload(repository, openIssue(repository, { ...input, ...lists(input) })),
    updateIssue: (input: Schema.UpdateIssueInput) =>
      change(input.id, { ...input, ...lists(input) }),
    closeIssue: (input: Schema.CloseIssueInput) => change(input.issueId, { state: "closed" }),
    reopenIssue: (input: Schema.ReopenIssueInput) => change(input.issueId, { state: "open" }),
    updatePullRequest: (input: Schema.UpdatePullRequestInput) =>
      change(input.pullRequestId, { ...input, ...lists(input), base: input.baseRefName }),
    closePullRequest: (input: Schema.ClosePullRequestInput) =>
      change(input.pullRequestId, { state: "closed" }),
    reopenPullRequest: (input: Schema.ReopenPullRequestInput) =>
      change(input.pullRequestId, { state: "open" }),
    addLabelsToLabelable: ({ labelableId: id, labelIds }: Schema.AddLabelsToLabelableInput) =>
      change(id, { labels: [...topic(id).labels, ...(names(labelIds) ?? [])] }),
    removeLabelsFromLabelable: ({ labelableId: id, labelIds }: Schema.AddLabelsToLabelableInput) =>
      change(id, { labels: topic(id).labels.filter((one) => !names(labelIds)?.includes(one)) }),
    replaceActorsForAssignable: (input: Schema.ReplaceActorsForAssignableInput) =>
      change(input.assignableId, { assignees: input.actorLogins ?? names(input.actorIds) }),
    addComment({ subjectId, body }: Schema.AddCommentInput) {
      const subject = topic(subjectId);
      const node = commentNode(repository, subject, addComment(repository, subject, body));
      return { commentEdge: { node }, subject: topicNode(repository, subject) };
    },
    updateIssueComment({ id, body }: Schema.UpdateIssueCommentInput) {
      const { topic: on, comment } = commentById(repository, Number(id.replace(/^IC_/, "")));
      reword(comment, body);
      return { issueComment: commentNode(repository, on, comment) };
    },
  };
}

function pullMutations(repository: Repository) {
  type Target = { pullRequestId: string };
  const pull = ({ pullRequestId }: Target) => pullById(repository, pullRequestId);
  const method = (name?: string | null) => (name ?? "merge").toLowerCase() as MergeMethod;
  function change(input: Target, fields: Partial<Pull>): GraphNode {
    if (pull(input).state !== "open") throw new Refusal("Pull request is closed");
    Object.assign(pull(input), fields);
    followBranches(repository);
    return payload(repository, pull(input));
  }
  function ask(input: Target & { union?: boolean | null }, logins: Ids): GraphNode {
    const kept = input.union ? pull(input).reviewers : [];
    return payload(repository, requestReviews(pull(input), [...kept, ...(logins ?? [])]));
  }
  return {
    createPullRequest(input: Schema.CreatePullRequestInput) {
      const fields = { ...input, head: input.headRefName, base: input.baseRefName };
      return payload(repository, openPull(repository, fields));
    },
    markPullRequestReadyForReview: (input: Target) => change(input, { draft: false }),
    convertPullRequestToDraft: (input: Target) =>
      change(input, { draft: true, autoMerge: undefined }),
    requestReviews: (input: Schema.RequestReviewsInput) => ask(input, names(input.userIds)),
    requestReviewsByLogin: (input: Schema.RequestReviewsByLoginInput) =>
      ask(input, input.userLogins),
    mergePullRequest(input: Schema.MergePullRequestInput) {
      const merged = merge(repository, pull(input), {
        method: method(input.mergeMethod),
        title: input.commitHeadline,
        body: input.commitBody,
        expectedHead: input.expectedHeadOid,
      });
      return payload(repository, merged);
    },
    enablePullRequestAutoMerge(input: Schema.EnablePullRequestAutoMergeInput) {
      if (pull(input).draft) throw new Refusal("Pull request is a draft");
      if (blockersOf(repository.origin, pull(input)).length === 0) {
        throw new Refusal("Pull request is in clean status");
      }
      return change(input, { autoMerge: method(input.mergeMethod) });
    },
    disablePullRequestAutoMerge: (input: Target) => change(input, { autoMerge: undefined }),
    addPullRequestReview(input: Schema.AddPullRequestReviewInput) {
      const comments = [...(input.threads ?? []), ...(input.comments ?? [])].flatMap(
        (c) => c ?? [],
      );
      const review = addReview(repository, pull(input), { ...input, comments });
      return { pullRequestReview: reviewNode(repository, pull(input), review) };
    },
  };
}

function threads(repository: Repository) {
  const resolving = (resolved: boolean) => (input: Schema.ResolveReviewThreadInput) => {
    const { pull, thread } = threadById(repository, input.threadId);
    thread.resolved = resolved;
    return { thread: threadNode(repository, pull, thread) };
  };
  return {
    resolveReviewThread: resolving(true),
    unresolveReviewThread: resolving(false),
    addPullRequestReviewThread(input: Schema.AddPullRequestReviewThreadInput) {
      const pull = pullById(repository, input.pullRequestId ?? unsupported("A pending review"));
      return { thread: threadNode(repository, pull, addThread(repository, pull, input)) };
    },
    addPullRequestReviewThreadReply(input: Schema.AddPullRequestReviewThreadReplyInput) {
      const { pull, thread } = threadById(repository, input.pullRequestReviewThreadId);
      const comment = reply(repository, thread, input.body);
      return { comment: threadCommentNode(repository, pull, thread, comment) };
    },
  };
}
