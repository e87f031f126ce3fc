import { type Duplex, Transform } from "node:stream";
import Docker from "dockerode";
import pTimeout from "p-timeout";
import { wire } from "../../runner-image/protocol/wire.ts";
import { messageOf, ServiceError } from "../errors.ts";
import { contextSocket } from "./engine-address.ts";

const callDeadlineMs = 60_000;

export const statusOf = (error: unknown): number | undefined =>
  (error instanceof ServiceError ? Object(error.cause) : Object(error)).statusCode;

/** What `docker info` says of the cgroup controllers that a session's limits need. */
type Controllers = Record<"MemoryLimit" | "PidsLimit" | "CpuCfsQuota", boolean>;

/** Such an engine drops a limit on memory or processes with only a warning. */
export function limitsFault({
  MemoryLimit,
  PidsLimit,
  CpuCfsQuota,
}: Controllers): string | undefined {
  const controllers = Object.entries({ memory: MemoryLimit, pids: PidsLimit, cpu: CpuCfsQuota });
  const missing = controllers.flatMap(([name, isOn]) => (isOn ? [] : name));
  if (missing.length === 0) return undefined;
  return (
    `Docker cannot limit ${missing.join(" or ")}. Turn on those cgroup controllers. ` +
    "For rootless Docker, delegate them to your user with systemd's Delegate=."
  );
}

/** Docker, with a deadline on every call. */
export class Engine {
  private readonly socketPath = contextSocket(process.env);
  readonly docker = new Docker(this.socketPath ? { socketPath: this.socketPath } : undefined);

  /** `action` follows "Docker could not". */
  async call<Result>(
    action: string,
    work: (abortSignal: AbortSignal) => Promise<Result>,
    deadlineMs = callDeadlineMs,
  ): Promise<Result> {
    const abort = new AbortController();
    try {
      const message = `no answer in ${deadlineMs / 1000} s`;
      return await pTimeout(work(abort.signal), { milliseconds: deadlineMs, message });
    } catch (error) {
      abort.abort();
      const message = `Docker could not ${action}: ${messageOf(error).trim()}. Run \`sweepyard doctor\`.`;
      throw new ServiceError(message, { cause: error });
    }
  }

  ping = async (): Promise<void> => {
    await this.call("answer", () => this.docker.ping(), 10_000);
  };

  /** Undefined when the engine lacks it. */
  async findImage(name: string): Promise<Docker.ImageInspectInfo | undefined> {
    try {
      return await this.call(`look up the image ${name}`, () =>
        this.docker.getImage(name).inspect(),
      );
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }

  /** Kills it first, if need be. */
  async remove(id: string): Promise<void> {
    await this.call("remove a container", (abortSignal) =>
      this.docker.getContainer(id).remove({ force: true, v: true, abortSignal } as object),
    );
  }

  /** Gives a container's standard input and output as one stream. */
  async attach(id: string, onStderr: (text: string) => void): Promise<Duplex> {
    // dockerode's own attach sends its options as a body, which can land on standard input.
    const dial = (abortSignal: AbortSignal) =>
      new Promise<Duplex>((resolve, reject) => {
        const request = {
          path: `/containers/${id}/attach?`,
          options: { stream: 1, stdin: 1, stdout: 1, stderr: 1 },
          method: "POST",
          file: Buffer.alloc(0),
          hijack: true,
          isStream: true,
          statusCodes: { 200: true },
          abortSignal,
        };
        this.docker.modem.dial(request, (error, socket) =>
          error ? reject(error) : resolve(socket as Duplex),
        );
      });
    const socket = await this.call("attach to a container", dial);
    const stdout = demultiplex(onStderr);
    socket.on("close", () => stdout.end()).pipe(stdout, { end: false });
    socket.on("end", () => socket.destroy());
    return wire(stdout, socket);
  }
}

const headerBytes = 8;

/** Takes Docker's frames apart. dockerode's version ignores backpressure, and never ends. */
export function demultiplex(onStderr: (text: string) => void): Transform {
  let header = Buffer.alloc(0);
  let remaining = 0;
  let isStdout = true;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let rest = chunk; rest.length > 0; ) {
        const piece = rest.subarray(0, remaining || headerBytes - header.length);
        rest = rest.subarray(piece.length);
        if (remaining > 0) {
          remaining -= piece.length;
          if (isStdout) this.push(piece);
          else onStderr(piece.toString());
          continue;
        }
        header = Buffer.concat([header, piece]);
        if (header.length < headerBytes) continue;
        isStdout = header[0] === 1;
        remaining = header.readUInt32BE(4);
        header = Buffer.alloc(0);
      }
      done();
    },
  });
}
