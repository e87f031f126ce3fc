import type { Release } from "../../protocol/github.ts";
import { readCommits } from "../history.ts";
import { found } from "../refusal.ts";
import { latestRelease } from "../releases.ts";
import { type Repository, type Topic, viewer } from "../repository.ts";
import { newestFirst } from "../search.ts";
import { commitNode } from "./commit-nodes.ts";
import { constant, type GraphNode, none } from "./fields.ts";
import { labelNode, userNode } from "./remark-nodes.ts";
// biome-ignore lint/suspicious/noImportCycles: a repository and its topics name each other in the graph.
import { topicNode } from "./topic-nodes.ts";

interface TopicFilter {
  states?: string[] | null;
  labels?: string[] | null;
  headRefName?: string | null;
  baseRefName?: string | null;
  filterBy?: { assignee?: string | null; createdBy?: string | null; mentioned?: string | null };
  orderBy?: { direction: string } | null;
}

export function repositoryNode(repository: Repository): GraphNode {
  const { origin } = repository;
  const [owner = "", name] = repository.name.split("/");
  const people = () =>
    [...new Set([viewer, "maintainer", ...repository.topics.map(({ author }) => author)])].map(
      userNode,
    );
  const release = (one?: Release) => one && releaseNode(repository, one);
  const createdAt = "2024-01-01T00:00:00Z";
  return {
    __typename: "Repository",
    id: "R_1",
    databaseId: 1,
    name,
    nameWithOwner: repository.name,
    owner: { ...userNode(owner), __typename: "Organization" },
    url: repository.url,
    sshUrl: `git@github.com:${repository.name}.git`,
    createdAt,
    updatedAt: createdAt,
    ...settings,

    defaultBranchRef: () => refNode(repository, `refs/heads/${origin.seed.defaultBranch}`),
    ref: ({ qualifiedName }: { qualifiedName: string }) =>
      refNode(repository, qualifiedName) ?? refNode(repository, `refs/heads/${qualifiedName}`),
    refs: ({ refPrefix }: { refPrefix: string }) =>
      origin.names(refPrefix).map((ref) => refNode(repository, refPrefix + ref)),
    labels: [...repository.labels].map(labelNode),
    assignableUsers: people,
    mentionableUsers: people,
    suggestedActors: people,
    pullRequestTemplates: () => templates(repository),

    issue: ({ number }: { number: number }) => {
      const issue = repository.issues.find((one) => one.number === number);
      const message = `Could not resolve to an Issue with the number of ${number}.`;
      return topicNode(repository, found(issue, message));
    },
    issueOrPullRequest: ({ number }: { number: number }) =>
      topicNode(repository, repository.topic(number)),
    pullRequest: ({ number }: { number: number }) => topicNode(repository, repository.pull(number)),
    issues: (filter: TopicFilter) => listed(repository, repository.issues, filter),
    pullRequests: (filter: TopicFilter) => {
      const pulls = repository.pulls
        .filter(({ head }) => head === (filter.headRefName || head))
        .filter(({ base }) => base === (filter.baseRefName || base));
      return listed(repository, pulls, filter);
    },

    releases: () => repository.releases.toReversed().map(release),
    release: ({ tagName }: { tagName: string }) =>
      release(repository.releases.find(({ tag }) => tag === tagName)),
    latestRelease: () => release(latestRelease(repository)),
  };
}

const settings = {
  visibility: "PRIVATE",
  viewerPermission: "WRITE",
  viewerDefaultMergeMethod: "MERGE",
  isPrivate: true,
  isInOrganization: true,
  isBlankIssuesEnabled: true,
  hasIssuesEnabled: true,
  autoMergeAllowed: true,
  mergeCommitAllowed: true,
  rebaseMergeAllowed: true,
  squashMergeAllowed: true,
  ...none(
    `archivedAt codeOfConduct contactLinks deleteBranchOnMerge description diskUsage forkCount forks
    fundingLinks hasDiscussionsEnabled hasProjectsEnabled hasWikiEnabled homepageUrl isArchived
    isEmpty isFork isMirror isSecurityPolicyEnabled isTemplate isUserConfigurationRepository
    issueTemplates issueTypes languages licenseInfo milestones mirrorUrl openGraphImageUrl parent
    primaryLanguage projects projectsV2 pushedAt repositoryTopics securityPolicyUrl stargazerCount
    templateRepository usesCustomOpenGraphImage viewerCanAdminister viewerDefaultCommitEmail
    viewerHasStarred viewerPossibleCommitEmails viewerSubscription watchers`,
  ),
};

function listed(repository: Repository, topics: Topic[], filter: TopicFilter): GraphNode[] {
  const { assignee, createdBy, mentioned } = filter.filterBy ?? {};
  const newest = newestFirst(topics)
    .filter(({ state }) => filter.states?.includes(constant(state)) ?? true)
    .filter(({ labels }) => filter.labels?.some((label) => labels.includes(label)) ?? true)
    .filter(({ author }) => !createdBy || author === createdBy)
    .filter(({ assignees }) => !assignee || assignees.includes(assignee))
    .filter(({ body }) => !mentioned || body.includes(`@${mentioned}`))
    .map((topic) => topicNode(repository, topic));
  return filter.orderBy?.direction === "DESC" ? newest : newest.reverse();
}

export function refNode(repository: Repository, ref: string): GraphNode | undefined {
  const { origin } = repository;
  const hash = origin.refs.get(ref);
  const [, prefix, name = ""] = /^(refs\/\w+\/)(.*)/.exec(ref) ?? [];
  if (!hash) return undefined;
  const count = (range: string) => Number(origin.git(["rev-list", "--count", range]));
  return {
    id: `REF_${ref}`,
    name,
    prefix,
    target: () =>
      readCommits(origin, ["-1", hash]).map((one) => commitNode(repository, one, name))[0],
    compare: ({ headRef }: { headRef: string }) => {
      const head = found(origin.commitOf(headRef.replace(/^.*:/, "")));
      return { aheadBy: count(`${hash}..${head}`), behindBy: count(`${head}..${hash}`) };
    },
    ...none("branchProtectionRule"),
  };
}

function templates({ origin }: Repository): GraphNode[] {
  const branch = origin.branch(origin.seed.defaultBranch);
  return (branch ? origin.lines(["ls-tree", "--name-only", branch, ".", ".github/", "docs/"]) : [])
    .filter((path) => /(^|\/)pull_request_template\.md$/i.test(path))
    .map((path) => ({
      filename: path.split("/").at(-1),
      body: origin.git(["cat-file", "blob", `${branch}:${path}`]),
    }));
}

function releaseNode(repository: Repository, release: Release): GraphNode {
  const createdAt = repository.createdAt(release.id);
  return {
    id: `RE_${release.id}`,
    databaseId: release.id,
    name: release.title,
    tagName: release.tag,
    description: release.body,
    url: `${repository.url}/releases/tag/${release.tag}`,
    isDraft: release.draft,
    isPrerelease: release.prerelease,
    isLatest: release === latestRelease(repository),
    createdAt,
    publishedAt: release.draft ? null : createdAt,
    ...none("immutable"),
  };
}
