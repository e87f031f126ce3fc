import { Composer, CST, type Document, isNode, Lexer, LineCounter, Parser, visit } from "yaml";
import { InputError, messageOf } from "../errors.ts";
import { limits } from "./limits.ts";
import { charactersIn } from "./text.ts";
import { shown, whereIs } from "./where.ts";

export interface YamlSource {
  file: string;
  document: Document;
  lines: LineCounter;
  content: unknown;
}

type Refuse = (offset: number, message: string) => InputError;

/** Its key, the colon, itself, and a comma or a dash. */
const piecesPerValue = 4;

const noBreakSpace = "This line has a no-break space. Type a plain one.";
const tooDeep = `This nests over ${limits.nesting} levels.`;
const tooMany = `This has over ${limits.yamlValues} values, once its aliases are written out.`;
const tooLong = `This has over ${limits.yamlText} characters, once its aliases are written out.`;

/** The composer would make an error of each bad escape, and one text can hold a million. */
function requireSoundEscapes(source: string, offset: number, refuse: Refuse): void {
  if (!source.includes("\\")) return;
  const token = { type: "double-quoted-scalar", source, offset, indent: 0 } as const;
  CST.resolveAsScalar(token, true, (at, _code, message) => {
    throw refuse(at, message);
  });
}

/** Stops at the first excess, before the parser has spent time and memory on the rest. */
function tokensOf(text: string, lines: LineCounter, refuse: Refuse): CST.Token[] {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let [pieces, aliases, previous] = [0, 0, ""];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme.startsWith('"') && previous !== CST.SCALAR)
      requireSoundEscapes(lexeme, parser.offset, refuse);
    // YAML would take this key and its value for one text, which some keys accept.
    if (previous === CST.SCALAR && /^\w+:\u00a0/.test(lexeme))
      throw refuse(parser.offset, noBreakSpace);
    previous = lexeme;
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > limits.nesting + 2) throw refuse(parser.offset, tooDeep);
    if (/^[^\s#\p{Cc}]/u.test(lexeme) && ++pieces > limits.yamlValues * piecesPerValue) {
      throw refuse(parser.offset, tooMany);
    }
    if (tokens.at(-1)?.type === "error") break;
    if (/^\*\S+$/.test(lexeme) && ++aliases > limits.yamlAliases) {
      throw refuse(parser.offset, `This has over ${limits.yamlAliases} aliases.`);
    }
  }
  return [...tokens, ...parser.end()];
}

/** The library's own tests for these give no line, or take quadratic time. */
function requireSoundNames(document: Document, refuse: Refuse): void {
  const anchors = new Set<string>();
  const noteAnchor = ({ anchor }: { anchor?: string }) => void (anchor && anchors.add(anchor));
  visit(document, {
    Value: (_, node) => noteAnchor(node),
    Alias(_, { source, range }) {
      if (anchors.has(source)) return;
      throw refuse(range?.[0] ?? 0, `*${source} names no anchor. If it is text, put it in quotes.`);
    },
    Map(_, map) {
      noteAnchor(map);
      const seen = new Set<string>();
      for (const { key } of map.items) {
        const [name, offset = 0] = [String(key), isNode(key) ? key.range?.[0] : 0];
        if (name === "__proto__") throw refuse(offset, "__proto__ cannot be a key.");
        if (seen.has(name)) throw refuse(offset, `The key "${name}" is written twice.`);
        seen.add(name);
      }
    },
  });
}

/** Walks through aliases, so that a few lines cannot stand for a vast or endless value. */
function boundedContent(document: Document): unknown {
  let count = 0;
  const walk = (value: unknown, depth: number): void => {
    if (++count > limits.yamlValues) throw new Error(tooMany);
    if (depth > limits.nesting) throw new Error(tooDeep);
    if (typeof value !== "object" || value === null) return;
    for (const child of Object.values(value)) walk(child, depth + 1);
  };
  const content: unknown = document.toJS({ maxAliasCount: limits.yamlAliases });
  walk(content, 0);
  if (charactersIn(content) > limits.yamlText) throw new Error(tooLong);
  return content;
}

/** For the slips of copying and pasting, where the parser's own message misleads. */
function adviceFor(line: string): string | undefined {
  if (line.startsWith("```")) return "This is a Markdown fence, and not YAML. Remove it.";
  if (line.includes("\u00a0")) return noBreakSpace;
  return undefined;
}

export function composeYaml(text: string, file: string): YamlSource {
  if (text.split("\n", limits.yamlLines + 2).length > limits.yamlLines + 1) {
    throw whereIs(shown(file)).error(`This has over ${limits.yamlLines} lines.`);
  }
  const lines = new LineCounter();
  const refuse: Refuse = (offset, message) =>
    new InputError(`${shown(file)}:${lines.linePos(offset).line}: ${message}`);
  const composer = new Composer({ merge: true, stringKeys: true, uniqueKeys: false });
  const [document, ...others] = composer.compose(tokensOf(text, lines, refuse), true, text.length);
  if (!document) throw refuse(0, "It is empty.");
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const line = text.split("\n")[lines.linePos(fault.pos[0]).line - 1] ?? "";
    throw refuse(fault.pos[0], adviceFor(line) ?? fault.message);
  }
  const second = others.find((other) => other.contents?.range[0] !== other.contents?.range[1]);
  if (second) throw refuse(second.range[0], "A second YAML document starts here. Write only one.");

  requireSoundNames(document, refuse);
  try {
    return { file, document, lines, content: boundedContent(document) };
  } catch (cause) {
    throw refuse(0, messageOf(cause));
  }
}
