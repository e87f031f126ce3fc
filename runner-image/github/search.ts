import { unsupported } from "./refusal.ts";
import { isPull, type Repository, type Topic, viewer } from "./repository.ts";

/** GitHub's search syntax, as far as terms that must all hold. Newest first. */
export function search(repository: Repository, query: string): Topic[] {
  const terms = [...query.matchAll(/(-?)(?:([a-z-]+):)?(?:"([^"]*)"|([^\s()]+))/g)];
  return newestFirst(repository.topics).filter((topic) =>
    terms.every(([, not, key = "", quoted, bare]) => {
      if (bare === "OR" || bare === "NOT") unsupported(`${bare} in a search`);
      const value = (quoted ?? bare ?? "").toLowerCase().replace(/^@me$/, viewer);
      return bare === "AND" || holds(repository, topic, key, value) !== Boolean(not);
    }),
  );
}

export function newestFirst<One extends Topic>(topics: One[]): One[] {
  return topics.toSorted((a, b) => b.number - a.number);
}

function holds(repository: Repository, topic: Topic, key: string, value: string): boolean {
  if (key === "") return `${topic.title}\n${topic.body}`.toLowerCase().includes(value);
  if (key === "in" || key === "sort") return true;
  const pull = isPull(topic) ? topic : undefined;
  const traits = [
    ...(pull ? ["pr", pull.state === "merged" ? "closed" : "unmerged"] : ["issue"]),
    ...(pull?.draft ? ["draft"] : []),
    topic.state,
  ];
  const qualifiers = new Map(
    Object.entries({
      is: traits,
      type: traits,
      state: traits,
      repo: [repository.name],
      author: [topic.author],
      assignee: topic.assignees,
      label: topic.labels,
      head: [pull?.head],
      base: [pull?.base],
      draft: [String(pull?.draft)],
      "review-requested": pull?.reviewers ?? [],
    }),
  );
  const values = qualifiers.get(key) ?? unsupported(`The search qualifier ${key}`);
  return values.some((one) => one?.toLowerCase() === value);
}
