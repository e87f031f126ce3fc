import type { MiddlewareHandler } from "hono";

/** Any port, since a tunnel may forward another. */
const loopbackHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/**
 * A site can point its own name at loopback, which the Host header gives away, or send a form or a
 * request from its page, which the Origin header does.
 */
export const ownPageOnly: MiddlewareHandler = async (context, next) => {
  const { host = "", origin } = context.req.header();
  if (!loopbackHost.test(host)) {
    return context.text("The viewer answers only as 127.0.0.1 or localhost.", 403);
  }
  const isRead = context.req.method === "GET" || context.req.method === "HEAD";
  if (!isRead && origin !== `http://${host}`) {
    return context.text("The viewer takes writes only from its own page.", 403);
  }
  context.header("Cache-Control", "no-store");
  return next();
};
