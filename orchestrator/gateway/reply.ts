import { once } from "node:events";
import type { Writable } from "node:stream";

export type ReplyHeaders = Record<string, string>;

/** The way back to whoever made a request. */
export interface Reply {
  start(status: number, headers: ReplyHeaders): void;
  /** Returns a promise when the caller is behind. */
  write(text: string): Promise<unknown> | undefined;
  end(text?: string): void;
  /** Breaks the connection, so that the caller does not take part of an answer for all of it. */
  cut(): void;
}

/** HTTP/1.1's and HTTP/2's alike. */
type HttpResponse = Writable & { writeHead(status: number, headers: ReplyHeaders): unknown };

export function httpReply(response: HttpResponse, signal: AbortSignal): Reply {
  return {
    start: (status, headers) => void response.writeHead(status, headers),
    write: (text) => (response.write(text) ? undefined : once(response, "drain", { signal })),
    end: (text = "") => void response.end(text),
    cut: () => void response.destroy(new Error("The model's answer was cut off.")),
  };
}

/** For a caller in this process. */
export class CollectedReply implements Reply {
  status = 502;
  text = "";

  start(status: number): void {
    this.status = status;
  }

  write(text: string): undefined {
    this.text += text;
  }

  end(text = ""): void {
    this.text += text;
  }

  cut(): void {
    this.status = 502;
  }
}
