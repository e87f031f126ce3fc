import type { SessionRequest, Stage } from "./request.ts";

/** Raised when a worker and a runner of different releases could misread each other. */
export const protocolVersion = 1;

/**
 * The channel is HTTP/2 over the supervisor's stdin and stdout, with the worker as the server.
 * A request for the model keeps its own path, and is told apart by this authority.
 */
export const modelAuthority = "model";

export const routes = {
  /** Open throughout, with JSON Lines both ways: reports go up, and orders come down. */
  job: `/job/${protocolVersion}`,
  /** Followed by the hash of one of the job's trees. */
  tree: "/tree/",
  /** A command's evidence. */
  evidence: "/evidence",
  /** Takes a plain tar of the evidence members that are files. */
  state: "/state",
  /** Followed by HOST:PORT. */
  tunnel: "/tunnel/",
} as const;

export interface CommandJob {
  stage: Stage;
  revert: string[];
  overlays: { path: string; tree: string }[];
  command: string;
  env: Record<string, string>;
  collect: string[];
}

export type Job = { session: SessionRequest } | { command: CommandJob };

/** The first order is the job, and any later one stops it. */
export type Order = Job | { stop: "timeout" | "stopped" | "setup-failed" };

export const agentUser = { uid: 1000, gid: 1000, home: "/home/agent" } as const;
export const defaultWorkspace = `${agentUser.home}/workspace`;

/** Where the image keeps the runner, with all the programs and libraries that it needs. */
export const runnerPrefix = "/opt/sweepyard";
