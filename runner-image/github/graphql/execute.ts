import {
  buildSchema,
  type DocumentNode,
  type ExecutionResult,
  executeSync,
  type GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  OverlappingFieldsCanBeMergedRule,
  parse,
  specifiedRules,
  validate,
} from "graphql";
import published from "../../../node_modules/@octokit/graphql-schema/schema.graphql" with {
  type: "text",
};
import { outcomeOf, Refusal, unsupported } from "../refusal.ts";
import type { Repository } from "../repository.ts";
import { resolveField } from "./fields.ts";
import { mutations } from "./mutations.ts";
import { queries } from "./queries.ts";

export interface GraphqlRequest {
  query?: unknown;
  variables?: Record<string, unknown>;
  operationName?: string;
}

let built: GraphQLSchema | undefined;

/** Descriptions are three quarters of the published text. */
function schema(): GraphQLSchema {
  built ??= buildSchema(published.replace(/""".*?"""/gs, ""), {
    assumeValid: true,
    noLocation: true,
  });
  return built;
}

// gh asks for `state` on both sides of a union, where it has two types, and GitHub allows it.
const rules = specifiedRules.filter((rule) => rule !== OverlappingFieldsCanBeMergedRule);

/** Answers a request, and records one call for a query, or one for each field of a mutation. */
export function executeGraphql(repository: Repository, request: GraphqlRequest): object {
  const record = (operation: string, writes: boolean, error?: unknown) =>
    repository.emit({
      type: "github-call",
      operation: operation.slice(0, 200),
      writes,
      ...(error ? outcomeOf(error) : { outcome: "ok" }),
    });

  let document: DocumentNode;
  try {
    document = parse(String(request.query ?? ""), { maxTokens: 10_000 });
  } catch (error) {
    record("graphql", false, new Refusal(String(error)));
    return { errors: [error] };
  }
  const operation = getOperationAST(document, request.operationName);
  const name = operation?.name?.value ?? "graphql";
  const writes = operation?.operation === "mutation";

  const recorded = new Set<unknown>();
  const handlers = mutations(repository);
  const recording = (field: string) => (args: { input: never }) => {
    try {
      const result = (handlers[field] ?? unsupported(`Mutation.${field}`))(args.input);
      record(field, true);
      return result;
    } catch (error) {
      record(field, true, error);
      recorded.add(error);
      throw error;
    }
  };
  const fields = Object.keys(schema().getMutationType()?.getFields() ?? {});
  const invalid = validate(schema(), document, rules);
  const { data, errors = [] }: ExecutionResult =
    invalid.length > 0
      ? { errors: invalid }
      : executeSync({
          schema: schema(),
          document,
          operationName: request.operationName,
          variableValues: request.variables,
          rootValue: writes
            ? Object.fromEntries(fields.map((field) => [field, recording(field)]))
            : queries(repository),
          fieldResolver: resolveField,
        });

  // An error with no path arose before anything ran: the request itself was wrong.
  const causes = errors
    .map((error) => (error.path ? (error.originalError ?? error) : new Refusal(error.message)))
    .filter((cause) => !recorded.has(cause));
  const cause = causes.find((one) => !(one instanceof Refusal)) ?? causes[0];
  if (cause || !writes) record(name, writes && data === undefined, cause);
  return { data, errors: errors.length > 0 ? errors.map(described) : undefined };
}

/** gh tells a missing thing from other failures by `type`. */
function described(error: GraphQLError): object {
  const cause = error.originalError;
  if (!(cause instanceof Refusal)) return error.toJSON();
  return { ...error.toJSON(), type: cause.status === 404 ? "NOT_FOUND" : "UNPROCESSABLE" };
}
