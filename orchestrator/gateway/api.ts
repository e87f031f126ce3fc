import type { Fields } from "../../runner-image/hosts/fields.ts";
import type { Billable } from "../budget/prices.ts";
import type { Demand } from "../budget/worst-case.ts";

export interface Inspection {
  demand: Demand;
  /** What in the request has the provider reach the web. */
  web: string[];
  /** What in it has the provider do other work, or run another model, that cannot be metered. */
  unmetered: string[];
}

/** What an answer has said so far. */
export interface Reading {
  model?: string;
  billable?: Billable;
  /** The answer has ended as it should, so its usage is final. */
  complete?: boolean;
  error?: Fields;
}

/** One provider's wire format. */
export interface Api {
  /** The status on which every host gives up after one request. */
  refusalStatus: number;
  paidPaths: string[];
  freePaths: string[];
  /** The events that come before any content. Until they end, a request can still be retried. */
  openingEvents: string[];
  errorBody(message: string): object;
  inspect(body: Fields, bytes: number): Inspection;
  /** A reader for one stream. It is given each event in turn, and returns all that is known. */
  streamReader(): (event: Fields) => Reading;
  readWhole(body: Fields): Reading;
}

/**
 * A token is at least one byte, so a request's size bounds its text. This is for what a provider
 * adds of its own, such as its instructions on using tools.
 */
export const addedTokens = 2_000;
