import type { Review, Thread } from "../protocol/github.ts";
import { patchOf } from "./history.ts";
import { Refusal, unsupported } from "./refusal.ts";
import { filled, type Pull, type Repository, viewer } from "./repository.ts";

export interface LineComment {
  path?: string | null;
  line?: number | null;
  side?: string | null;
  body?: string | null;
}

const reviewStates = new Map<string, Review["state"]>([
  ["APPROVE", "approved"],
  ["REQUEST_CHANGES", "changes-requested"],
  ["COMMENT", "commented"],
]);

export function addReview(
  repository: Repository,
  pull: Pull,
  fields: { event?: string | null; body?: string | null; comments: LineComment[] },
): Review {
  const state = reviewStates.get(fields.event ?? unsupported("A pending review"));
  if (!state) throw new Refusal(`${fields.event} is not a review event`);
  if (state !== "commented" && pull.author === viewer) {
    const act = state === "approved" ? "approve" : "request changes on";
    throw new Refusal(`Can not ${act} your own pull request`);
  }
  if (state !== "approved" && fields.comments.length === 0) filled("Body", fields.body);
  const review = { ...repository.remark(fields.body ?? ""), state };
  pull.threads.push(...fields.comments.map((one) => newThread(repository, pull, one, review.id)));
  pull.reviews.push(review);
  return review;
}

export function addThread(repository: Repository, pull: Pull, comment: LineComment): Thread {
  const thread = newThread(repository, pull, comment);
  pull.threads.push(thread);
  return thread;
}

function newThread(repository: Repository, pull: Pull, fields: LineComment, review?: number) {
  const path = filled("Path", fields.path);
  const line = fields.line ?? unsupported("A review comment without `line`");
  const range = fields.side === "LEFT" ? /^@@ -(\d+)(?:,(\d+))?/gm : /^@@ \S+ \+(\d+)(?:,(\d+))?/gm;
  const inDiff = [...patchOf(repository.origin, pull, path).matchAll(range)].some(
    ([, start, length = "1"]) => line >= Number(start) && line < Number(start) + Number(length),
  );
  if (!inDiff) throw new Refusal("Pull request review thread line must be part of the diff");
  const comments = [{ ...repository.remark(filled("Body", fields.body)), review }];
  return { id: repository.newId(), path, line, resolved: false, comments };
}

export function reply(repository: Repository, thread: Thread, body?: string) {
  const comment = repository.remark(filled("Body", body));
  thread.comments.push(comment);
  return comment;
}

/** Each reviewer's last. */
export function latestReviews(reviews: Review[]): Review[] {
  return [...new Map(reviews.map((review) => [review.author, review])).values()];
}

export function requestReviews(pull: Pull, logins: string[]): Pull {
  if (logins.includes(pull.author)) {
    throw new Refusal("Review cannot be requested from pull request author.");
  }
  pull.reviewers = [...new Set(logins)];
  return pull;
}
