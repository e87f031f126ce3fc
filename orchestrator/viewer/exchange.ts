import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { visibleJson } from "./visible-json.ts";

export function reply(
  context: Context,
  value: unknown,
  status: ContentfulStatusCode = 200,
): Response {
  return context.body(visibleJson(value ?? null), status, { "Content-Type": "application/json" });
}

export async function bodyOf<Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await context.req.json().catch(() => undefined));
  if (parsed.success) return parsed.data;
  throw new InputError(z.prettifyError(parsed.error));
}
