import { hostSchema } from "../../../runner-image/protocol/request.ts";
import { modelFromFlag } from "../agent.ts";
import type { Model } from "../suite.ts";
import type { Importer } from "./importer.ts";

/** A host lets an alias drift, and falls back from it in mid-session, so each is pinned here. */
const pinned = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-5"],
  ["opus", "claude-opus-5-5"],
]);

export function pinnedId(model: string): string {
  return pinned.get(model) ?? model;
}

/** `HOST:MODEL`, or a model as the format's own tool takes it. */
export function modelOf(text: string, importer: Importer): Model {
  const [first = "", ...rest] = text.split(":");
  if (first === "scripted") return modelFromFlag(text, []);
  const hasHost = hostSchema.safeParse(first).success;
  const [host, model] = hasHost ? [first, rest.join(":")] : [importer.host, text];
  return modelFromFlag(`${host}:${pinnedId(model)}`, []);
}

export function judgeFor(model = "sonnet"): string {
  return pinnedId(model);
}
