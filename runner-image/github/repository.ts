import type { Origin } from "../origin/origin.ts";
import type { Issue, PullRequest, Release, RemoteEvent } from "../protocol/github.ts";
import { found, Refusal } from "./refusal.ts";

export const viewer = "agent";
const maxBodyLength = 65_536;
const maxRecords = 2000;

/** Its blockers follow from the rest, and are worked out when asked for. */
export type Pull = Omit<PullRequest, "blockers">;
export type Topic = Issue | Pull;

export const isPull = (topic: Topic): topic is Pull => "head" in topic;

/** All that the offline GitHub holds. REST and GraphQL are two views of it. */
export class Repository {
  readonly issues: Issue[] = [];
  readonly pulls: Pull[] = [];
  readonly releases: Release[] = [];
  readonly labels: Set<string>;
  readonly name: string;
  readonly url: string;
  private readonly times: string[] = [];

  constructor(
    readonly origin: Origin,
    readonly emit: (event: RemoteEvent) => void,
  ) {
    const { labels, issues, pullRequests, repository } = origin.seed;
    this.name = repository;
    this.url = `https://github.com/${repository}`;
    this.labels = new Set([...labels, ...[...issues, ...pullRequests].flatMap((t) => t.labels)]);
  }

  get topics(): Topic[] {
    return [...this.issues, ...this.pulls];
  }

  isNamed(name: string): boolean {
    return name.toLowerCase() === this.name.toLowerCase();
  }

  newId(): number {
    if (this.times.length >= maxRecords) throw new Refusal("API rate limit exceeded", 403);
    return this.times.push(new Date().toISOString().replace(/\.\d+/, ""));
  }

  createdAt(id: number): string | undefined {
    return this.times[id - 1];
  }

  nextNumber(): number {
    return Math.max(0, ...this.topics.map(({ number }) => number)) + 1;
  }

  /** The start of anything that the session writes. */
  remark(body: string) {
    return { body: checkedBody(body), id: this.newId(), author: viewer, seeded: false };
  }

  topic(number: number): Topic {
    const topic = this.topics.find((one) => one.number === number);
    return found(
      topic,
      `Could not resolve to an issue or pull request with the number of ${number}.`,
    );
  }

  pull(number: number): Pull {
    const pull = this.pulls.find((one) => one.number === number);
    return found(pull, `Could not resolve to a PullRequest with the number of ${number}.`);
  }

  urlOf(topic: Topic): string {
    return `${this.url}/${isPull(topic) ? "pull" : "issues"}/${topic.number}`;
  }
}

export function checkedBody(body: string): string {
  if (body.length <= maxBodyLength) return body;
  throw new Refusal(`Body is too long (maximum is ${maxBodyLength} characters)`);
}

export function filled(field: string, text: string | null | undefined): string {
  if (!text?.trim()) throw new Refusal(`${field} can't be blank`);
  return text;
}
