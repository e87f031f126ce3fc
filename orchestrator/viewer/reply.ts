import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { visibleJson } from "./visible-json.ts";

export function reply(
  context: Context,
  value: unknown,
  status: ContentfulStatusCode = 200,
): Response {
  return context.body(visibleJson(value ?? null), status, { "Content-Type": "application/json" });
}
