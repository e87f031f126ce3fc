import {
  type GraphQLFieldResolver,
  type GraphQLOutputType,
  getNamedType,
  isListType,
  isNonNullType,
} from "graphql";
import { Refusal, unsupported } from "../refusal.ts";

/** Each field is a value, or a function of the field's arguments. A connection is an array. */
export type GraphNode = Record<string, unknown>;

const nothing = Symbol("nothing");

/** Fields for things that this repository has none of: each answers null, false, 0 or empty. */
export function none(names: string): GraphNode {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, nothing]));
}

/** `changes-requested` as GitHub's enums spell it. */
export const constant = (word: string) => word.toUpperCase().replaceAll("-", "_");

interface Page {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

/** A field that a node does not name is a gap, never a made-up null. */
export const resolveField: GraphQLFieldResolver<GraphNode, unknown> = (node, args, _, info) => {
  const { fieldName, parentType, returnType } = info;
  if (fieldName === "clientMutationId") return null;
  if (!(fieldName in node)) unsupported(`${parentType.name}.${fieldName}`);
  const field = node[fieldName];
  const value = typeof field === "function" ? field(args) : field;
  if (getNamedType(returnType).name.endsWith("Connection") && !isConnection(value)) {
    return connection(Array.isArray(value) ? value : [], args);
  }
  return value === nothing ? blank(returnType) : value;
};

const isConnection = (value: unknown) => typeof value === "object" && value && "nodes" in value;

function blank(type: GraphQLOutputType): unknown {
  if (isListType(isNonNullType(type) ? type.ofType : type)) return [];
  if (!isNonNullType(type)) return null;
  return { Boolean: false, Int: 0 }[getNamedType(type).name] ?? "";
}

export function connection(all: unknown[], { first, last, after, before }: Page): GraphNode {
  if (Math.max(first ?? 0, last ?? 0) > 100) {
    throw new Refusal("Requesting more than 100 records on a connection exceeds the limit.");
  }
  const edges = all
    .map((node, index) => ({ node, cursor: String(index + 1) }))
    .slice(Number(after ?? 0), before ? Number(before) - 1 : undefined)
    .slice(0, first ?? undefined)
    .slice(-(last ?? 0));
  const startCursor = edges[0]?.cursor;
  const endCursor = edges.at(-1)?.cursor;
  return {
    edges,
    nodes: edges.map(({ node }) => node),
    totalCount: all.length,
    pageInfo: {
      startCursor,
      endCursor,
      hasPreviousPage: Number(startCursor) > 1,
      hasNextPage: Number(endCursor) < all.length,
    },
  };
}
