import type { Socket } from "node:net";
import { Duplex, type Readable, type Writable } from "node:stream";

/**
 * Joins two streams for HTTP/2 to run on. The result only ever closes, with no end and no error,
 * because Node's HTTP/2 fails an assertion when it writes to a JavaScript stream that has ended.
 */
export function wire(input: Readable, output: Writable): Duplex {
  const joined = new Duplex({
    read: () => void input.resume(),
    writev(pieces, done) {
      output.write(Buffer.concat(pieces.map(({ chunk }) => chunk)), () => done());
    },
    destroy(_error, done) {
      input.destroy();
      output.destroy();
      done(null);
    },
  });
  const close = () =>
    joined.readableLength > 0 && joined.readableFlowing ? setImmediate(close) : joined.destroy();
  input.on("data", (chunk) => joined.push(chunk) || input.pause());
  input.on("end", close).on("error", close).on("close", close);
  // What the other side has already sent is still wanted, and the input ends soon after.
  output.on("error", () => {});
  return joined;
}

/** Carries bytes both ways. When one side closes, the other still delivers what it holds. */
export function splice(socket: Socket, stream: Duplex): void {
  socket.pipe(stream).pipe(socket);
  socket.on("error", () => stream.destroy()).on("close", () => stream.end().resume());
  stream.on("error", () => socket.destroy()).on("close", () => socket.destroySoon());
}
