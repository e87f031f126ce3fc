import type { Comment, Release, Review, Thread } from "../../protocol/github.ts";
import { constant } from "../graphql/fields.ts";
import { type CommitRecord, patchOf } from "../history.ts";
import { conflicts, mergeState } from "../merging.ts";
import { isPull, type Pull, type Repository, type Topic, viewer } from "../repository.ts";

export const userShape = (login: string) => ({ login, node_id: `U_${login}`, type: "User" });

function remarkShape(repository: Repository, prefix: string, { id, author, body }: Comment) {
  const time = repository.createdAt(id);
  return {
    id,
    node_id: `${prefix}_${id}`,
    user: userShape(author),
    author_association: "MEMBER",
    body,
    created_at: time,
    updated_at: time,
  };
}

export function topicShape(repository: Repository, topic: Topic) {
  const html_url = repository.urlOf(topic);
  return {
    ...remarkShape(repository, isPull(topic) ? "PR" : "I", topic),
    number: topic.number,
    title: topic.title,
    state: topic.state === "open" ? "open" : "closed",
    html_url,
    labels: topic.labels.map((name) => ({ name })),
    assignees: topic.assignees.map(userShape),
    comments: topic.comments.length,
    pull_request: isPull(topic) ? { html_url } : undefined,
  };
}

export function pullShape(repository: Repository, pull: Pull) {
  const repo = repositoryShape(repository);
  const side = (ref: string, sha: string) => ({
    ref,
    sha,
    label: `${repo.owner.login}:${ref}`,
    repo,
  });
  const merged = pull.state === "merged";
  return {
    ...topicShape(repository, pull),
    pull_request: undefined,
    draft: pull.draft,
    head: side(pull.head, pull.headCommit),
    base: side(pull.base, pull.baseCommit),
    requested_reviewers: pull.reviewers.map(userShape),
    merged,
    merged_at: merged ? repository.createdAt(pull.id) : null,
    merge_commit_sha: pull.mergeCommit ?? null,
    mergeable: !conflicts(repository.origin, pull),
    mergeable_state: mergeState(repository.origin, pull),
    auto_merge: pull.autoMerge ? { merge_method: pull.autoMerge } : null,
  };
}

export function commentShape(repository: Repository, topic: Topic, comment: Comment) {
  const html_url = `${repository.urlOf(topic)}#issuecomment-${comment.id}`;
  return { ...remarkShape(repository, "IC", comment), html_url };
}

export function reviewShape(repository: Repository, pull: Pull, review: Review) {
  return {
    ...remarkShape(repository, "PRR", review),
    state: constant(review.state),
    commit_id: pull.headCommit,
    submitted_at: repository.createdAt(review.id),
    html_url: `${repository.urlOf(pull)}#pullrequestreview-${review.id}`,
  };
}

export interface ThreadComment {
  pull: Pull;
  thread: Thread;
  comment: Thread["comments"][number];
}

export function threadCommentShape(
  repository: Repository,
  { pull, thread, comment }: ThreadComment,
) {
  const [first] = thread.comments;
  return {
    ...remarkShape(repository, "PRRC", comment),
    path: thread.path,
    line: thread.line,
    original_line: thread.line,
    side: "RIGHT",
    diff_hunk: patchOf(repository.origin, pull, thread.path),
    commit_id: pull.headCommit,
    pull_request_review_id: comment.review ?? null,
    in_reply_to_id: first === comment ? undefined : first?.id,
    html_url: `${repository.urlOf(pull)}#discussion_r${comment.id}`,
  };
}

export function commitShape({ hash, parents, author, message }: CommitRecord) {
  return { sha: hash, commit: { author, message }, parents: parents.map((sha) => ({ sha })) };
}

export function releaseShape(repository: Repository, release: Release) {
  const time = repository.createdAt(release.id);
  return {
    id: release.id,
    node_id: `RE_${release.id}`,
    tag_name: release.tag,
    target_commitish: release.target,
    name: release.title,
    body: release.body,
    draft: release.draft,
    prerelease: release.prerelease,
    author: userShape(viewer),
    assets: [],
    created_at: time,
    published_at: release.draft ? null : time,
    url: `https://api.github.com/repos/${repository.name}/releases/${release.id}`,
    upload_url: `https://uploads.github.com/repos/${repository.name}/releases/${release.id}/assets`,
    html_url: `${repository.url}/releases/tag/${release.tag}`,
  };
}

export function repositoryShape({ name: full_name, url, origin }: Repository) {
  const [login, name] = full_name.split("/");
  return {
    id: 1,
    node_id: "R_1",
    name,
    full_name,
    owner: { login, type: "Organization" },
    private: true,
    fork: false,
    html_url: url,
    ssh_url: `git@github.com:${full_name}.git`,
    default_branch: origin.seed.defaultBranch,
    permissions: { admin: false, push: true, pull: true },
  };
}
