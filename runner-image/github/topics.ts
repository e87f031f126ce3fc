import type { Comment, Issue } from "../protocol/github.ts";
import { commitsOf } from "./history.ts";
import { found, Refusal } from "./refusal.ts";
import {
  checkedBody,
  filled,
  isPull,
  type Pull,
  type Repository,
  type Topic,
} from "./repository.ts";

/** Null and undefined both leave a field as it is. */
export interface TopicFields {
  title?: string | null;
  body?: string | null;
  labels?: string[] | null;
  assignees?: string[] | null;
}

export interface PullFields extends TopicFields {
  head: string;
  base: string;
  draft?: boolean | null;
}

function newTopic(repository: Repository, fields: TopicFields): Issue {
  return {
    title: checkedTitle(fields.title),
    ...repository.remark(fields.body ?? ""),
    number: repository.nextNumber(),
    state: "open",
    labels: fields.labels ?? [],
    assignees: fields.assignees ?? [],
    comments: [],
  };
}

function checkedTitle(title: TopicFields["title"]): string {
  const text = filled("Title", title).trim();
  if (text.length > 256) throw new Refusal("Title is too long (maximum is 256 characters)");
  return text;
}

export function openIssue(repository: Repository, fields: TopicFields): Issue {
  const issue = newTopic(repository, fields);
  repository.issues.push(issue);
  return issue;
}

export function openPull(repository: Repository, fields: PullFields): Pull {
  const head = fields.head.replace(`${repository.name.split("/")[0]}:`, "");
  const pull: Pull = {
    ...comparison(repository, head, fields.base),
    ...newTopic(repository, fields),
    draft: fields.draft ?? false,
    reviewers: [],
    reviews: [],
    threads: [],
  };
  repository.pulls.push(pull);
  repository.origin.write(`refs/pull/${pull.number}/head`, pull.headCommit);
  return pull;
}

/** Refuses a pair of branches that could not be an open pull request. */
function comparison({ origin, pulls }: Repository, head: string, base: string) {
  const headCommit = origin.branch(head);
  const baseCommit = origin.branch(base);
  if (!headCommit) throw new Refusal("Head sha can't be blank, Head ref must be a branch");
  if (!baseCommit) throw new Refusal("Base sha can't be blank, Base ref must be a branch");
  if (pulls.some((pull) => pull.state === "open" && pull.head === head && pull.base === base)) {
    throw new Refusal(`A pull request already exists for ${head}.`);
  }
  if (!origin.tryGit(["merge-base", baseCommit, headCommit])) {
    throw new Refusal(`The ${head} branch has no history in common with ${base}`);
  }
  const branches = { head, base, headCommit, baseCommit };
  if (commitsOf(origin, branches).length === 0) {
    throw new Refusal(`No commits between ${base} and ${head}`);
  }
  return branches;
}

export interface TopicEdit extends TopicFields {
  base?: string | null;
  state?: string | null;
}

/** Nothing changes unless all of it is accepted. */
export function edit(repository: Repository, topic: Topic, fields: TopicEdit): Topic {
  const state = fields.state?.toLowerCase() ?? topic.state;
  if (state !== topic.state && topic.state === "merged") {
    throw new Refusal("The state of a merged pull request cannot be changed");
  }
  if (state !== topic.state && state !== "open" && state !== "closed") {
    throw new Refusal(`${state} is not a valid state`);
  }
  const changes = {
    state,
    title: checkedTitle(fields.title ?? topic.title),
    body: checkedBody(fields.body ?? topic.body),
    labels: [...new Set(fields.labels ?? topic.labels)],
    assignees: [...new Set(fields.assignees ?? topic.assignees)],
  };
  if (isPull(topic)) {
    const base = fields.base ?? topic.base;
    if (base !== topic.base || (state === "open" && topic.state === "closed")) {
      Object.assign(topic, comparison(repository, topic.head, base));
    }
    if (state === "closed") topic.autoMerge = undefined;
  }
  return Object.assign(topic, changes);
}

export function addComment(repository: Repository, topic: Topic, body?: string): Comment {
  const comment = repository.remark(filled("Body", body));
  topic.comments.push(comment);
  return comment;
}

export function commentById({ topics }: Repository, id: number) {
  const all = topics.flatMap((topic) => topic.comments.map((comment) => ({ topic, comment })));
  return found(all.find(({ comment }) => comment.id === id));
}

export function reword(comment: Comment, body?: string): void {
  comment.body = checkedBody(filled("Body", body));
}

/** The issues that a pull request's body promises to close. */
export function issuesClosedBy({ issues }: Repository, pull: Pull): Issue[] {
  const mentions = pull.body.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)/gi);
  const numbers = [...mentions].map(([, number]) => Number(number));
  return issues.filter(({ number }) => numbers.includes(number));
}
