import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import {
  expectationSchema,
  expectedPattern,
  type MockServer,
  type MockTool,
  recordingSchema,
} from "../../../../runner-image/protocol/mocks.ts";
import { listFolder } from "../../files.ts";
import type { Freezer } from "../../freezer.ts";
import { readText } from "../../text.ts";
import { shown, whereIs } from "../../where.ts";
import { readYaml } from "../../yaml.ts";
import type { Findings } from "../findings.ts";
import { readMarkdown } from "./frontmatter.ts";
import { asInToolNames } from "./plugins.ts";

const soundExpectation = expectationSchema.superRefine((expectation, context) => {
  try {
    expectedPattern(expectation);
  } catch (fault) {
    context.addIssue({ code: "custom", message: String(fault) });
  }
});

const isMapping = (value: unknown): value is object => value?.constructor === Object;

/** `{a: {b: x}}` is another way to write `{"a.b": x}`. */
function dotted(value: unknown): unknown {
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).flatMap(([key, inner]) =>
    isMapping(inner)
      ? Object.entries(Object(dotted(inner))).map(([rest, leaf]) => [`${key}.${rest}`, leaf])
      : [[key, inner]],
  );
  return Object.fromEntries(entries);
}

const mockSchema = z
  .strictObject({
    type: z.enum(["fixed", "agent"]).optional(),
    expect: z.preprocess(dotted, z.record(z.string(), soundExpectation)).default({}),
    error: z.boolean().default(false),
    abort_when: z.union([z.string(), z.array(z.string())]).optional(),
    tools: z.array(z.string()).min(1).optional(),
  })
  .refine(({ type, error }) => type !== "agent" || !error, "error goes only with type: fixed")
  .refine(({ type, tools, abort_when }) => type === "agent" || tools || !abort_when, {
    message: "abort_when goes only with type: agent",
  });

const savedToolsSchema = z.array(
  z.object({
    name: z.string(),
    description: z.string().default(""),
    inputSchema: z.record(z.string(), z.unknown()).optional(),
  }),
);

/** Real paths, by path under `mocks/`. A later folder's file takes an earlier one's place. */
function mockFiles(folders: string[], freezer: Freezer): Map<string, string> {
  const entries = folders
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => {
      const where = whereIs(shown(folder), folder);
      return [...listFolder(freezer.confinement.path(where, ".", "folder"), where)]
        .filter(([, { kind }]) => kind !== "folder")
        .map(([path]) => [path, freezer.confinement.path(where, path, "file")] as const);
    });
  return new Map(entries);
}

function under(files: Map<string, string>, prefix: string): Map<string, string> {
  const inside = [...files].filter(([path]) => path.startsWith(prefix));
  return new Map(inside.map(([path, file]) => [path.slice(prefix.length), file]));
}

function savedTools(file: string | undefined): z.infer<typeof savedToolsSchema> {
  if (!file) return [];
  const root = readYaml(file);
  const list = [root, root.at("tools"), root.at("result", "tools")].find(({ value }) =>
    Array.isArray(value),
  );
  return (list ?? root.at("tools")).parse(savedToolsSchema);
}

type Terms = Pick<MockTool, "type" | "body" | "expect" | "error" | "abortWhen">;

function readTerms(name: string, file: string, findings: Findings): [string, Terms][] {
  const { place, fields = {}, body } = readMarkdown(file, findings);
  const { type, expect, error, abort_when, tools } = place.parse(mockSchema, fields);
  const isShared = name === "_server";
  if (isShared !== Boolean(tools))
    throw place.at("tools").error("_server.md, and no other, lists tools.");
  if (tools && tools.length > 1 && Object.keys(expect).length > 0) {
    throw place.at("expect").error("It would guard every tool. Put it in one tool's own file.");
  }
  const abortWhen = abort_when && [abort_when].flat().join("; ");
  const terms = { type: type ?? (isShared ? "agent" : "fixed"), body, expect, error, abortWhen };
  return (tools ?? [name]).map((tool) => [tool, terms]);
}

function readServer(
  files: Map<string, string>,
  replays: Map<string, string>,
  findings: Findings,
): Pick<MockServer, "tools" | "files"> {
  const toolFiles = [...files].filter(([path]) => /^[^/]+\.md$/.test(path) && path !== "README.md");
  // `_server.md` goes first, so that a tool's own file takes its place.
  toolFiles.sort(([a], [b]) => Number(b === "_server.md") - Number(a === "_server.md"));
  const terms = new Map(
    toolFiles.flatMap(([path, file]) => readTerms(path.slice(0, -3), file, findings)),
  );
  const saved = savedTools(files.get("_tools.json"));
  const tools = [...terms].map(([name, own]): MockTool => {
    const { description = "", inputSchema } = saved.find((tool) => tool.name === name) ?? {};
    const recordings = [...replays]
      .filter(([path]) => path.replace(/-[0-9a-f]+\.json$/, "") === name)
      .map(([, file]) => readYaml(file).parse(recordingSchema));
    return {
      name,
      description,
      inputSchema: inputSchema ?? { type: "object" },
      ...own,
      recordings,
    };
  });
  const fixtures = tools.some(({ body }) => body.includes("{{file:"))
    ? [...files].filter(([path]) => !/(^|\/)\./.test(path) && !/^[^/]+\.md$/.test(path))
    : [];
  return {
    tools,
    files: Object.fromEntries(fixtures.map(([path, file]) => [path, readText(file)])),
  };
}

/** `declared` gives, by server name, the plugin whose MCP configuration has it. */
export function readMocks(
  folders: string[],
  declared: Map<string, string>,
  freezer: Freezer,
  findings: Findings,
): MockServer[] {
  const files = mockFiles(
    folders.map((folder) => join(folder, "mocks")),
    freezer,
  );
  const names = new Set(
    [...files.keys()].flatMap((path) => /^([^./][^/]*)\//.exec(path)?.[1] ?? []),
  );
  return [...names].sort().flatMap((server) => {
    const own = under(files, `${server}/`);
    const mock = readServer(own, under(files, `.replay/${server}/`), findings);
    for (const { name, body } of mock.tools) {
      for (const [, path = ""] of body.matchAll(/\{\{file:([^{}]+)\}\}/g)) {
        const where = whereIs(shown(own.get(`${name}.md`) ?? server));
        if (!own.has(path.trim())) findings.refuse(where, `${path} does not exist beside it.`);
      }
    }
    const plugin = declared.get(asInToolNames(server));
    const name = asInToolNames(plugin ? `plugin_${plugin}_${server}` : server);
    return mock.tools.length > 0 ? { name, plugin, ...mock } : [];
  });
}
