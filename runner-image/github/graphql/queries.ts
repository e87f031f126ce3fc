import { found, unsupported } from "../refusal.ts";
import { isPull, type Pull, type Repository, type Topic, viewer } from "../repository.ts";
import { search } from "../search.ts";
import { connection, type GraphNode } from "./fields.ts";
import { threadNode, userNode } from "./remark-nodes.ts";
import { repositoryNode } from "./repository-node.ts";
import { topicNode } from "./topic-nodes.ts";

const noNode = (id: string) => `Could not resolve to a node with the global id of '${id}'`;

export function topicById({ topics }: Repository, id: string): Topic {
  const topic = topics.find((one) => id === `${isPull(one) ? "PR" : "I"}_${one.id}`);
  return found(topic, noNode(id));
}

export function pullById({ pulls }: Repository, id: string): Pull {
  return found(
    pulls.find((pull) => id === `PR_${pull.id}`),
    noNode(id),
  );
}

export function threadById({ pulls }: Repository, id: string) {
  const threads = pulls.flatMap((pull) => pull.threads.map((thread) => ({ pull, thread })));
  return found(
    threads.find(({ thread }) => id === `PRRT_${thread.id}`),
    noNode(id),
  );
}

export function queries(repository: Repository): GraphNode {
  function node({ id }: { id: string }): GraphNode {
    if (id === "R_1") return repositoryNode(repository);
    if (/^(IC|PRR|PRRC|RE|CR|LA|U|REF)_/.test(id)) unsupported(`Looking up ${id} by its id`);
    if (!id.startsWith("PRRT_")) return topicNode(repository, topicById(repository, id));
    const { pull, thread } = threadById(repository, id);
    return threadNode(repository, pull, thread);
  }
  return {
    node,
    nodes: ({ ids }: { ids: string[] }) => ids.map((id) => node({ id })),
    viewer: userNode(viewer),
    user: ({ login }: { login: string }) => userNode(login),
    organization: () => ({ teams: [], projectsV2: [] }),
    repository: ({ owner, name }: { owner: string; name: string }) =>
      found(
        repository.isNamed(`${owner}/${name}`) ? repositoryNode(repository) : undefined,
        `Could not resolve to a Repository with the name '${owner}/${name}'.`,
      ),
    search: (args: { query: string; type: string; first?: number }) => {
      if (!args.type.startsWith("ISSUE")) unsupported(`A search of type ${args.type}`);
      const nodes = search(repository, args.query).map((topic) => topicNode(repository, topic));
      return { ...connection(nodes, args), issueCount: nodes.length };
    },
  };
}
