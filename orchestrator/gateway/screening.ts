import type { Fields } from "../../runner-image/hosts/fields.ts";
import { baseModelId } from "../budget/prices.ts";
import type { Demand } from "../budget/worst-case.ts";
import type { Api } from "./api.ts";
import { parseFields, textIn } from "./json.ts";
import type { ModelRequest } from "./upstream.ts";

export interface Allowance {
  model: string;
  webTools: boolean;
}

/** A request that may go, or the reason why it may not. No request is changed to let it through. */
export function screen(
  api: Api,
  request: ModelRequest,
  { model, webTools }: Allowance,
): { body: Fields; demand: Demand | undefined } | string {
  const [, path = ""] = /^([^?]*)(\?[\w=&.%-]*)?$/.exec(request.path) ?? [];
  const isPaid = api.paidPaths.includes(path);
  if (!isPaid && !api.freePaths.includes(path)) {
    return `Only model calls pass the gateway: POST ${api.paidPaths.join(" or ")}.`;
  }
  const body = parseFields(request.body.toString());
  const asked = textIn(body.model);
  if (asked === undefined) return "The request must be a JSON object that names its model.";
  if (asked !== model && asked !== baseModelId(model) && `${asked}[1m]` !== model) {
    return `This session may call only ${model}.`;
  }

  const { demand, web, unmetered } = api.inspect(body, request.body.length);
  if (unmetered[0] !== undefined) {
    return `The gateway cannot meter ${unmetered[0].slice(0, 80)}, which the provider would run.`;
  }
  if (web[0] !== undefined && !webTools) {
    return `The web is closed to this sweep, and ${web[0].slice(0, 80)} would reach it.`;
  }
  return { body, demand: isPaid ? demand : undefined };
}
