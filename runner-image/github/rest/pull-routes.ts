import { commitsOf, diffOf, filesOf, patchOf } from "../history.ts";
import { merge } from "../merging.ts";
import { found, Refusal } from "../refusal.ts";
import { filled, type Pull } from "../repository.ts";
import { addReview, addThread, reply, requestReviews } from "../reviews.ts";
import { edit, openPull, reword } from "../topics.ts";
import type { Body, Call, Routes } from "./call.ts";
import { inState, topicFields } from "./issue-routes.ts";
import {
  commitShape,
  pullShape,
  reviewShape,
  type ThreadComment,
  threadCommentShape,
} from "./shapes.ts";

const pullOf = ({ repository, number }: Call) => repository.pull(number);

const threadComments = (pulls: Pull[]): ThreadComment[] =>
  pulls.flatMap((pull) =>
    pull.threads.flatMap((thread) => thread.comments.map((comment) => ({ pull, thread, comment }))),
  );

const commentIn = (pulls: Pull[], id: number) =>
  found(threadComments(pulls).find(({ comment }) => comment.id === id));

const shaped = ({ repository }: Call, comments: ThreadComment[]) =>
  comments.map((comment) => threadCommentShape(repository, comment));

const lineComment = (body: Body) => ({
  path: body.text("path"),
  line: body.number("line"),
  side: body.text("side"),
  body: body.text("body"),
});

function replyTo(call: Call, id: number) {
  const { pull, thread } = commentIn([pullOf(call)], id);
  const comment = reply(call.repository, thread, call.body.text("body"));
  return threadCommentShape(call.repository, { pull, thread, comment });
}

function changeReviewers(call: Call, change: (current: string[], given: string[]) => string[]) {
  const pull = pullOf(call);
  const logins = change(pull.reviewers, call.body.texts("reviewers") ?? []);
  return pullShape(call.repository, requestReviews(pull, logins));
}

export const pullRoutes: Routes = {
  "GET /pulls": ({ repository, query }) =>
    inState(repository.pulls, query)
      .filter(({ head }) => head === (query.get("head")?.replace(/^.*:/, "") ?? head))
      .filter(({ base }) => base === (query.get("base") ?? base))
      .map((pull) => pullShape(repository, pull)),
  "POST /pulls": ({ repository, body }) => {
    const pull = openPull(repository, {
      ...topicFields(body),
      head: filled("head", body.text("head")),
      base: filled("base", body.text("base")),
      draft: body.flag("draft"),
    });
    return pullShape(repository, pull);
  },
  "GET /pulls/:number": (call) => {
    const { origin } = call.repository;
    const pull = pullOf(call);
    if (call.accept.includes("diff")) return diffOf(origin, pull);
    if (!call.accept.includes("patch")) return pullShape(call.repository, pull);
    return origin.git(["format-patch", "--stdout", `${pull.baseCommit}..${pull.headCommit}`]);
  },
  "PATCH /pulls/:number": (call) => {
    edit(call.repository, pullOf(call), {
      ...topicFields(call.body),
      base: call.body.text("base"),
    });
    return pullShape(call.repository, pullOf(call));
  },
  "GET /pulls/:number/commits": (call) =>
    commitsOf(call.repository.origin, pullOf(call)).map(commitShape),
  "GET /pulls/:number/files": (call) =>
    filesOf(call.repository.origin, pullOf(call)).map(({ path, change, ...counts }) => ({
      filename: path,
      status: change === "deleted" ? "removed" : change,
      ...counts,
      changes: counts.additions + counts.deletions,
      patch: patchOf(call.repository.origin, pullOf(call), path),
    })),
  "GET /pulls/:number/merge": (call) => {
    if (pullOf(call).state !== "merged") throw new Refusal("Not Found", 404);
    return undefined;
  },
  "PUT /pulls/:number/merge": (call) => {
    const asked = call.body.text("merge_method") ?? "merge";
    const method = (["merge", "squash", "rebase"] as const).find((one) => one === asked);
    if (!method) throw new Refusal(`${asked} is not a merge method`);
    const { mergeCommit } = merge(call.repository, pullOf(call), {
      method,
      title: call.body.text("commit_title"),
      body: call.body.text("commit_message"),
      expectedHead: call.body.text("sha"),
    });
    return { sha: mergeCommit, merged: true, message: "Pull Request successfully merged" };
  },

  "GET /pulls/:number/requested_reviewers": (call) => ({
    users: pullOf(call).reviewers.map((login) => ({ login })),
    teams: [],
  }),
  "POST /pulls/:number/requested_reviewers": (call) =>
    changeReviewers(call, (current, given) => [...current, ...given]),
  "DELETE /pulls/:number/requested_reviewers": (call) =>
    changeReviewers(call, (current, given) => current.filter((login) => !given.includes(login))),
  "GET /pulls/:number/reviews": (call) =>
    pullOf(call).reviews.map((review) => reviewShape(call.repository, pullOf(call), review)),
  "POST /pulls/:number/reviews": (call) => {
    const review = addReview(call.repository, pullOf(call), {
      event: call.body.text("event"),
      body: call.body.text("body"),
      comments: call.body.objects("comments").map(lineComment),
    });
    return reviewShape(call.repository, pullOf(call), review);
  },
  "GET /pulls/:number/reviews/:id": (call) => {
    const review = found(pullOf(call).reviews.find(({ id }) => id === call.id));
    return reviewShape(call.repository, pullOf(call), review);
  },
  "GET /pulls/:number/reviews/:id/comments": (call) => {
    const comments = threadComments([pullOf(call)]);
    return shaped(
      call,
      comments.filter(({ comment }) => comment.review === call.id),
    );
  },

  "GET /pulls/comments": (call) => shaped(call, threadComments(call.repository.pulls)),
  "GET /pulls/:number/comments": (call) => shaped(call, threadComments([pullOf(call)])),
  "POST /pulls/:number/comments": (call) => {
    const parent = call.body.number("in_reply_to");
    if (parent) return replyTo(call, parent);
    const pull = pullOf(call);
    const thread = addThread(call.repository, pull, lineComment(call.body));
    return shaped(call, threadComments([{ ...pull, threads: [thread] }]))[0];
  },
  "POST /pulls/:number/comments/:id/replies": (call) => replyTo(call, call.id),
  "GET /pulls/comments/:id": ({ repository, id }) =>
    threadCommentShape(repository, commentIn(repository.pulls, id)),
  "PATCH /pulls/comments/:id": ({ repository, id, body }) => {
    const target = commentIn(repository.pulls, id);
    reword(target.comment, body.text("body"));
    return threadCommentShape(repository, target);
  },
};
