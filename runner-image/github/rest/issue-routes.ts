import type { Topic } from "../repository.ts";
import { newestFirst } from "../search.ts";
import { addComment, commentById, edit, openIssue, reword, type TopicEdit } from "../topics.ts";
import type { Body, Routes } from "./call.ts";
import { commentShape, topicShape } from "./shapes.ts";

export function topicFields(body: Body): TopicEdit {
  return {
    title: body.text("title"),
    body: body.text("body"),
    state: body.text("state"),
    labels: body.texts("labels"),
    assignees: body.texts("assignees"),
  };
}

export function inState<One extends Topic>(topics: One[], query: URLSearchParams): One[] {
  const wanted = query.get("state") ?? "open";
  return newestFirst(topics).filter(
    ({ state }) => wanted === "all" || (state === "open") === (wanted === "open"),
  );
}

export const issueRoutes: Routes = {
  "GET /issues": ({ repository, query }) => {
    const wanted = query.get("labels")?.split(",") ?? [];
    return inState(repository.topics, query)
      .filter(({ labels }) => wanted.every((label) => labels.includes(label)))
      .map((topic) => topicShape(repository, topic));
  },
  "POST /issues": ({ repository, body }) =>
    topicShape(repository, openIssue(repository, topicFields(body))),
  "GET /issues/:number": ({ repository, number }) =>
    topicShape(repository, repository.topic(number)),
  "PATCH /issues/:number": ({ repository, number, body }) =>
    topicShape(repository, edit(repository, repository.topic(number), topicFields(body))),
  "POST /issues/:number/labels": ({ repository, number, body }) => {
    const topic = repository.topic(number);
    edit(repository, topic, { labels: [...topic.labels, ...(body.texts("labels") ?? [])] });
    return topicShape(repository, topic).labels;
  },

  "GET /issues/:number/comments": ({ repository, number }) => {
    const topic = repository.topic(number);
    return topic.comments.map((comment) => commentShape(repository, topic, comment));
  },
  "POST /issues/:number/comments": ({ repository, number, body }) => {
    const topic = repository.topic(number);
    return commentShape(repository, topic, addComment(repository, topic, body.text("body")));
  },
  "GET /issues/comments/:id": (call) => {
    const { topic, comment } = commentById(call.repository, call.id);
    return commentShape(call.repository, topic, comment);
  },
  "PATCH /issues/comments/:id": (call) => {
    const { topic, comment } = commentById(call.repository, call.id);
    reword(comment, call.body.text("body"));
    return commentShape(call.repository, topic, comment);
  },
  "DELETE /issues/comments/:id": (call) => {
    const { topic, comment } = commentById(call.repository, call.id);
    topic.comments.splice(topic.comments.indexOf(comment), 1);
    return undefined;
  },
};
