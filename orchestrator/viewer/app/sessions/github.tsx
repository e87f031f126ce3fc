import type { Commit } from "../../../../runner-image/protocol/git.ts";
import type { Issue, PullRequest } from "../../../../runner-image/protocol/github.ts";
import type { EvidenceView } from "../../session-view.ts";
import { Badge } from "../parts.tsx";
import { useTarget } from "./target.ts";
import { LongText } from "./transcript.tsx";

function CommitCard({ hash, subject, body, paths, kept }: Commit) {
  const target = useTarget<HTMLElement>(
    (pointer) => "commit" in pointer && pointer.commit === hash,
  );
  return (
    <article {...target} class="card">
      <h4>
        <code>{hash.slice(0, 7)}</code> {subject} {!kept && <Badge text="no longer on a branch" />}
      </h4>
      <LongText text={body} />
      <p class="muted">{paths.join(", ")}</p>
    </article>
  );
}

function TopicCard({ topic }: { topic: Issue | PullRequest }) {
  const pull = "head" in topic ? topic : undefined;
  const target = useTarget<HTMLElement>(
    (pointer) => "pullRequest" in pointer && pointer.pullRequest === topic.number,
  );
  const remarks = [
    ...topic.comments,
    ...(pull?.reviews ?? []),
    ...(pull?.threads.flatMap(({ comments }) => comments) ?? []),
  ];
  return (
    <article {...target} class="card">
      <h4>
        {pull ? "Pull request" : "Issue"} #{topic.number}: {topic.title}{" "}
        <Badge text={topic.state} />
        {pull?.draft && <Badge text="draft" />}
        {topic.seeded && <Badge text="there at the start" />}
      </h4>
      {pull && (
        <p class="muted">
          {pull.head} into {pull.base}. {pull.blockers.join(" ")}
        </p>
      )}
      <LongText text={topic.body} />
      {remarks.map(({ author, body, seeded }) => (
        <blockquote>
          <b>{author}</b> {seeded && <Badge text="there at the start" />}
          <LongText text={body} />
        </blockquote>
      ))}
    </article>
  );
}

export function GitActivity({ commits, github, transcript }: EvidenceView) {
  const topics = [...(github?.pullRequests ?? []), ...(github?.issues ?? [])];
  const releases = github?.releases.filter(({ seeded }) => !seeded) ?? [];
  const calls = transcript.filter(({ type }) => type === "github-call" || type === "ref-update");
  if ([commits, topics, releases, calls].every(({ length }) => length === 0)) {
    return <p class="muted">No commit, push or GitHub call.</p>;
  }
  return (
    <>
      {commits.map((commit) => (
        <CommitCard {...commit} />
      ))}
      {topics.map((topic) => (
        <TopicCard topic={topic} />
      ))}
      {releases.map(({ tag, title, body }) => (
        <article class="card">
          <h4>
            Release {tag}: {title}
          </h4>
          <LongText text={body} />
        </article>
      ))}
      <ul>
        {calls.map(({ label, body }) => (
          <li>
            {label} <span class="muted">{body}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
