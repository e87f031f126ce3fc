import type { GithubSeed } from "../protocol/github.ts";
import type { Repository } from "./repository.ts";

type TopicSeed = GithubSeed["issues" | "pullRequests"][number];

export function plantSeed(repository: Repository): void {
  const { origin } = repository;
  const { issues, pullRequests, defaultBranch } = origin.seed;
  const taken = new Set([...issues, ...pullRequests].map(({ number }) => number));
  let free = 0;
  function freeNumber(): number {
    do free += 1;
    while (taken.has(free));
    return free;
  }

  const seeded = <Fields>(fields: Fields) => ({ ...fields, id: repository.newId(), seeded: true });
  const topic = ({ number, author, title, body, labels, comments }: TopicSeed) => ({
    ...seeded({ number: number ?? freeNumber(), author, title, body }),
    labels: [...labels],
    assignees: [],
    comments: comments.map(seeded),
  });
  function startOf(branch: string): string {
    const commit = origin.startRefs.get(`refs/heads/${branch}`);
    if (commit) return commit;
    throw new Error(`A seeded pull request names ${branch}, which is not a branch of the origin`);
  }

  for (const issue of issues) repository.issues.push({ ...topic(issue), state: issue.state });
  for (const seed of pullRequests) {
    const { state, draft, head, base = defaultBranch } = seed;
    const pull = {
      ...topic(seed),
      ...{ state, draft, head, base, headCommit: startOf(head), baseCommit: startOf(base) },
      reviewers: [],
      reviews: seed.reviews.map(seeded),
      threads: seed.threads.map((thread) => ({
        ...thread,
        id: repository.newId(),
        comments: thread.comments.map(seeded),
      })),
    };
    repository.pulls.push(pull);
    origin.write(`refs/pull/${pull.number}/head`, pull.headCommit);
  }
}

/** Takes all that exists now as the session's starting point. */
export function markSeeded({ topics, pulls, releases }: Repository): void {
  const records = [
    ...topics.flatMap((topic) => [topic, ...topic.comments]),
    ...pulls.flatMap(({ reviews }) => reviews),
    ...pulls.flatMap(({ threads }) => threads.flatMap(({ comments }) => comments)),
    ...releases,
  ];
  for (const record of records) record.seeded = true;
}
