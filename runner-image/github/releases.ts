import type { Release } from "../protocol/github.ts";
import { Refusal } from "./refusal.ts";
import { checkedBody, filled, type Repository } from "./repository.ts";

export function createRelease(repository: Repository, fields: Partial<Release>): Release {
  const { origin, releases } = repository;
  const tag = filled("tag_name", fields.tag);
  if (releases.some((release) => release.tag === tag && !release.draft)) {
    throw new Refusal("Release.tag_name already exists");
  }
  const release = {
    id: repository.newId(),
    tag,
    target: fields.target || origin.seed.defaultBranch,
    title: fields.title ?? "",
    body: checkedBody(fields.body ?? ""),
    draft: fields.draft ?? false,
    prerelease: fields.prerelease ?? false,
    seeded: false,
  };
  const to = origin.commitOf(release.target);
  if (!to) throw new Refusal("Release.target_commitish is invalid");
  const ref = `refs/tags/${tag}`;
  if (!release.draft && !origin.refs.has(ref) && origin.move({ ref, from: null, to }, "api")) {
    throw new Refusal("tag_name is not a valid tag");
  }
  releases.push(release);
  return release;
}

export function latestRelease({ releases }: Repository): Release | undefined {
  return releases.findLast(({ draft, prerelease }) => !draft && !prerelease);
}

export function generatedNotes(repository: Repository): string {
  const lines = repository.pulls
    .filter(({ state }) => state === "merged")
    .map((pull) => `* ${pull.title} by @${pull.author} in ${repository.urlOf(pull)}`);
  return ["## What's Changed", ...lines].join("\n");
}
