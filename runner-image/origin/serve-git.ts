import { once } from "node:events";
import type { Socket } from "node:net";
import type { Origin, RefMove } from "./origin.ts";
import { flush, packet, readPacket } from "./packets.ts";

const noHash = "0".repeat(40);
const maxRefsInPush = 1000;

/** Serves one fetch or push. The first packet is the command that git gave to `ssh`. */
export async function serveGit(socket: Socket, origin: Origin): Promise<void> {
  const command = (await readPacket(socket)) ?? "";
  const [, service, repository] = /^git-(\S+) '\/?(.+?)(?:\.git)?\/?'$/.exec(command) ?? [];
  if (repository?.toLowerCase() !== origin.seed.repository.toLowerCase()) {
    socket.end(packet("ERR Repository not found."));
  } else if (service === "receive-pack") {
    socket.end(await receivePush(socket, origin));
  } else if (service === "upload-pack") {
    await converse(socket, origin, ["upload-pack", origin.folder]);
  } else {
    socket.end(packet(`ERR Invalid command: git-${service}`));
  }
}

/**
 * Stands in for `git receive-pack`, whose rules are hooks. Git skips a hook that it cannot execute,
 * as on a `noexec` mount, and a protected branch would then be open without a sign of it.
 */
async function receivePush(socket: Socket, origin: Origin): Promise<string> {
  socket.write(advertisement(origin));
  const moves: RefMove[] = [];
  let atomic = false;
  for (let line = await readPacket(socket); line; line = await readPacket(socket)) {
    const [, from, to, ref] = /^([0-9a-f]{40}) ([0-9a-f]{40}) ([^\0\n]+)/.exec(line) ?? [];
    if (!from || !to || !ref) continue;
    if (moves.length === maxRefsInPush) return packet("ERR Too many refs in one push.");
    moves.push({ ref, from: from === noHash ? null : from, to: to === noHash ? null : to });
    atomic ||= /\0.*\batomic\b/.test(line);
  }
  if (moves.length === 0) return "";

  const sendsObjects = moves.some(({ to }) => to !== null);
  const unpacked = !sendsObjects || (await converse(socket, origin, ["unpack-objects"], false));
  const objections = moves.map((move) =>
    unpacked ? origin.objection(move, "push") : "unpacker error",
  );
  const shared = atomic && objections.some(Boolean) ? "atomic push failure" : undefined;
  const report = moves.map((move, index) => {
    const reason = origin.move(move, "push", objections[index] ?? shared);
    return reason ? `ng ${move.ref} ${reason}\n` : `ok ${move.ref}\n`;
  });
  origin.afterPush();
  return [unpacked ? "unpack ok\n" : "unpack failed\n", ...report].map(packet).join("") + flush;
}

function advertisement(origin: Origin): string {
  const refs = [...origin.refs]
    .filter(([ref]) => !ref.startsWith("refs/pull/"))
    .map(([ref, hash]) => `${hash} ${ref}`);
  const [first = `${noHash} capabilities^{}`, ...rest] = refs;
  const lines = [`${first}\0report-status delete-refs atomic ofs-delta`, ...rest];
  return lines.map((line) => packet(`${line}\n`)).join("") + flush;
}

/** Gives the socket to a git command, and tells whether that succeeded. */
async function converse(socket: Socket, origin: Origin, args: string[], answers = true) {
  const child = origin.spawn(args);
  socket.once("close", () => child.kill());
  // The command may have read all that it needs before the client has finished.
  socket.pipe(child.stdin).on("error", () => {});
  child.stderr.resume();
  if (answers) child.stdout.pipe(socket);
  else child.stdout.resume();
  const [code] = await once(child, "close");
  return code === 0;
}
