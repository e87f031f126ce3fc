// Usage: relay.mjs FROM TO..., each a loopback port or a socket's path.
// A socket's path reaches across network namespaces, so two relays make a link between them.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const address = (text) =>
  /^\d+$/.test(text) ? { host: "127.0.0.1", port: Number(text) } : { path: text };
const ends = process.argv.slice(2).map(address);
while (ends.length > 0) {
  const [from, to] = ends.splice(0, 2);
  const server = createServer((socket) => pipeline(socket, connect(to), socket, () => {}));
  await once(server.listen(from), "listening");
}
console.info("ready");
