import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { InputError, messageOf } from "../errors.ts";
import type { Yard } from "../sweep/yard.ts";
import { reply } from "./exchange.ts";
import { ownPageOnly } from "./guard.ts";
import { importRoutes } from "./import-routes.ts";
import { pageOf } from "./page.ts";
import { reviewRoutes } from "./review-routes.ts";
import { sweepRoutes } from "./sweep-routes.ts";

export interface ViewerOptions {
  /** Default: any that is free. */
  port?: number;
  holdout?: boolean;
  imports?: string | true;
}

export interface Viewer {
  url: string;
  close(): void;
}

function routes(yard: Yard, secret: string, { holdout = false, imports }: ViewerOptions): Hono {
  const page = pageOf("served");
  return new Hono()
    .use(secureHeaders({ xFrameOptions: "DENY", referrerPolicy: "same-origin" }), ownPageOnly)
    .get(`/${secret}/`, (context) => context.html(page))
    .route(`/${secret}/api/sweeps`, sweepRoutes(yard, holdout))
    .route(`/${secret}/api/sweeps`, reviewRoutes(yard.store, holdout))
    .route(`/${secret}/api/imports`, importRoutes(imports))
    .notFound((context) => context.text("Open the address that `sweepyard view` printed.", 404))
    .onError((error, context) =>
      reply(context, { error: messageOf(error) }, error instanceof InputError ? 400 : 500),
    );
}

export async function startViewer(yard: Yard, options: ViewerOptions): Promise<Viewer> {
  // Every user of this machine can reach loopback, but not all may read the store.
  const secret = randomBytes(12).toString("hex");
  const server = createServer(getRequestListener(routes(yard, secret, options).fetch));
  try {
    await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  } catch (cause) {
    throw new InputError(`The viewer cannot listen: ${messageOf(cause)}. Try another --port.`, {
      cause,
    });
  }
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}/${secret}/`,
    close: () => server.close().closeAllConnections(),
  };
}
