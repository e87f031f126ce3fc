import { Refusal } from "../refusal.ts";
import type { Repository } from "../repository.ts";

/** A request's JSON body, read by field. A field of the wrong type is refused. */
export class Body {
  constructor(private readonly fields: Record<string, unknown>) {}

  text(name: string): string | undefined {
    return this.typed(name, "string") as string | undefined;
  }

  number(name: string): number | undefined {
    return this.typed(name, "number") as number | undefined;
  }

  flag(name: string): boolean | undefined {
    return this.typed(name, "boolean") as boolean | undefined;
  }

  texts(name: string): string[] | undefined {
    return this.list(name)?.map(String);
  }

  objects(name: string): Body[] {
    return (this.list(name) ?? []).map((fields) => new Body(Object(fields)));
  }

  private list(name: string): unknown[] | undefined {
    return this.typed(name, "array") as unknown[] | undefined;
  }

  private typed(name: string, type: string): unknown {
    const value = this.fields[name] ?? undefined;
    if (value === undefined || (Array.isArray(value) ? "array" : typeof value) === type)
      return value;
    throw new Refusal(`Invalid request. For 'properties/${name}', expected ${type}.`);
  }
}

export interface Call {
  repository: Repository;
  /** The path's `:number`, `:id` and `:name`. */
  number: number;
  id: number;
  name: string;
  query: URLSearchParams;
  accept: string;
  body: Body;
}

/**
 * Keyed by method and path. A string is sent as it is, an array in pages, and undefined as no
 * content.
 */
export type Routes = Record<string, (call: Call) => object | string | undefined>;
