import { dirname } from "node:path";
import { isAlias, isMap, isNode, isScalar, isSeq, type Pair, type YAMLMap } from "yaml";
import type * as z from "zod";
import { memoized } from "../../graders/memoized.ts";
import { InputError } from "../errors.ts";
import { type Fault, faultsOf, faultWording } from "./schema-faults.ts";
import { readText } from "./text.ts";
import { shown, type Where } from "./where.ts";
import { composeYaml, type YamlSource } from "./yaml-source.ts";

const pairsByKey = memoized(
  (map: YAMLMap) => new Map(map.items.map((pair) => [String(pair.key), pair])),
);

function pairIn(map: YAMLMap, key: PropertyKey): Pair | undefined {
  return pairsByKey(map).get(String(key));
}

function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((value, key) => Object(value)[key], root);
}

/** A value in a YAML (or JSON) file, which knows its line. */
export class YamlPlace implements Where {
  constructor(
    private readonly source: YamlSource,
    private readonly path: readonly PropertyKey[] = [],
  ) {}

  get folder(): string {
    return dirname(this.source.file);
  }

  get value(): unknown {
    return valueAt(this.source.content, this.path);
  }

  at(...path: PropertyKey[]): YamlPlace {
    return new YamlPlace(this.source, [...this.path, ...path]);
  }

  /** One item of a key that holds either a list or a single item. */
  item(index: number): YamlPlace {
    return Array.isArray(this.value) ? this.at(index) : this;
  }

  /** The entries of the mapping that was parsed here, as written: objects put numbers first. */
  entries<Value>(mapping: Record<string, Value> = {}): [string, Value, YamlPlace][] {
    return Object.entries(mapping)
      .map(([key, value]) => ({ key, value, offset: this.at(key).locate().offset }))
      .sort((a, b) => a.offset - b.offset)
      .map(({ key, value }) => [key, value, this.at(key)]);
  }

  error(message: string): InputError {
    const { line } = this.source.lines.linePos(this.locate().offset);
    const steps = this.path.map((key) =>
      typeof key === "number" ? `[${key}]` : `.${String(key)}`,
    );
    const name = steps.join("").replace(/^\./, "");
    return new InputError(`${shown(this.source.file)}:${line}: ${name && `${name}: `}${message}`);
  }

  /**
   * Validates what is here, or `value` when that is only a part of it. Where text is expected,
   * `1.10` or `true` is taken as written, and `value` is changed to match.
   */
  parse<Shape>(schema: z.ZodType<Shape>, value = this.value, otherKeys: string[] = []): Shape {
    for (;;) {
      const result = schema.safeParse(value, { error: faultWording(otherKeys) });
      if (result.success) return result.data;
      const faults = faultsOf(result.error.issues);
      if (faults.filter((fault) => this.takeAsText(value, fault)).length > 0) continue;
      const errors = faults
        .slice(0, 10)
        .map(({ path, message }) => this.at(...path).error(message));
      throw new InputError(errors.map((error) => error.message).join("\n"));
    }
  }

  private takeAsText(root: unknown, { kind, path }: Fault): boolean {
    const value = valueAt(root, path);
    const key = path.at(-1);
    const isPlain = typeof value === "number" || typeof value === "boolean";
    if (kind !== "wants-text" || key === undefined || !isPlain) return false;
    const { node } = this.at(...path).locate();
    const written = (isScalar(node) && node.source) || String(value);
    return Reflect.set(Object(valueAt(root, path.slice(0, -1))), key, written);
  }

  /** The offset is that of the nearest parent, for a key that is absent. */
  private locate(): { node: unknown; offset: number } {
    const { document } = this.source;
    let node: unknown = document.contents;
    let offset = 0;
    for (const key of this.path) {
      const pair = isMap(node) ? pairIn(node, key) : undefined;
      const child = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const start = pair?.key ?? child;
      if (isNode(start)) offset = start.range?.[0] ?? offset;
      node = isAlias(child) ? child.resolve(document) : child;
    }
    return { node, offset };
  }
}

/** `file` is only a name here, for errors and for relative paths. */
export function parseYaml(text: string, file: string): YamlPlace {
  return new YamlPlace(composeYaml(text, file));
}

/** The caller has confined the path. */
export function readYaml(file: string): YamlPlace {
  return parseYaml(readText(file), file);
}
