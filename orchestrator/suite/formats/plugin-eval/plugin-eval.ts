import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Mocks } from "../../../../runner-image/protocol/mocks.ts";
import { type CheckDraft, requireKnown } from "../../checks.ts";
import { Confinement } from "../../confinement.ts";
import { Freezer } from "../../freezer.ts";
import { pluginManifest } from "../../skills.ts";
import type { Arm, Case } from "../../suite.ts";
import { shown, whereIs } from "../../where.ts";
import { additionsFile, type CaseAdditions } from "../additions.ts";
import { Findings } from "../findings.ts";
import type {
  CaseParts,
  Import,
  Importer,
  ListedCase,
  ListedSuite,
  SuiteParts,
} from "../importer.ts";
import { judgeFor } from "../models.ts";
import { armOf } from "../skill-arms.ts";
import { listedVariable } from "../variables.ts";
import { type CaseFiles, readCaseFiles } from "./case-files.ts";
import { additionKeys, checksOf } from "./checks.ts";
import { contextOf, freezeScaffoldTree } from "./context.ts";
import { type Details, mockTerms } from "./details.ts";
import { type PlacedGrader, readGraders } from "./graders.ts";
import { grantsOf } from "./grants.ts";
import { isCaseFile, type Layout, layoutOf, relativeTo } from "./layout.ts";
import { lintGrader, lintGrants } from "./lint.ts";
import { readMocks } from "./mocks.ts";
import { pluginFolder, readPlugin, type TestedPlugin } from "./plugins.ts";

class PluginSuite implements ListedSuite {
  readonly name: string;
  readonly folder: string;
  readonly freezer: Freezer;
  readonly cases: ListedCase[];
  private readonly layout: Layout;
  private readonly plugins = new Map<string, Promise<TestedPlugin>>();
  private readonly arms = new Map<string, Arm>();
  private readonly described: Details["cases"] = {};
  private scaffoldTree: Promise<string> | undefined;

  constructor(private readonly source: Import) {
    this.layout = layoutOf(source);
    const { root, evals, caseFolders } = this.layout;
    const secrets = new Set([
      evals,
      join(root, "evals"),
      join(root, additionsFile),
      ...caseFolders,
    ]);
    this.freezer = new Freezer(
      new Confinement(root, source.options.allowRead),
      source.blobs,
      secrets,
    );
    this.name = basename(root);
    this.folder = evals;
    this.cases = caseFolders.map((folder) => this.list(folder));
  }

  /** A case that cannot be read may have any tag, so `--tag` never hides its faults. */
  private list(folder: string): ListedCase {
    const quiet = new Findings();
    const settings = quiet.attempt(() => readCaseFiles(folder, this.freezer, quiet))?.settings;
    return {
      id: (settings?.name ?? basename(folder)).normalize(),
      tags: (settings ? settings.tags : this.source.options.tag) ?? [],
      split: "public",
      where: whereIs(shown(folder)),
      read: (added) => this.read(folder, added),
    };
  }

  private async pluginsOf({ settings, where }: CaseFiles): Promise<TestedPlugin[]> {
    const folders =
      settings.plugins?.map((written) => pluginFolder(written, where, this.freezer)) ??
      (this.layout.plugin ? [this.layout.plugin] : []);
    const plugins: TestedPlugin[] = [];
    for (const folder of new Set(folders.sort())) {
      const plugin = this.plugins.get(folder) ?? readPlugin(folder, where, this.freezer);
      this.plugins.set(folder, plugin);
      plugins.push(await plugin);
    }
    return plugins;
  }

  /** Cases that name other plugins than the suite's own get an arm for that set. */
  private armsOf(plugins: TestedPlugin[], { settings, where }: CaseFiles): [string, ...string[]] {
    const { options, findings } = this.source;
    const isOwn = plugins.map(({ path }) => path).join() === (this.layout.plugin ?? "");
    const name = isOwn ? "with" : `with-${plugins.map(({ name }) => name).join("+") || "none"}`;
    const guidance = {
      plugins: plugins.flatMap(({ guidance }) => guidance.plugins),
      skills: plugins.flatMap(({ guidance }) => guidance.skills),
    };
    const arm = { ...armOf(name, guidance), rehearsal: { with: 1 } };
    if (!isDeepStrictEqual(this.arms.get(name) ?? arm, arm)) {
      throw where.error("Another case tests a different plugin with the same name.");
    }
    this.arms.set(name, arm);

    if (plugins.length === 0) {
      const missing = `The plugin is missing: no folder above the cases has ${pluginManifest}.`;
      if (options.ablation === "with-without") findings.refuse(where, missing);
      if (!options.ablation) findings.warn(whereIs(shown(this.folder)), `${missing} One arm runs.`);
      return [name];
    }
    const ablation = options.ablation ?? (settings.history_file ? "none" : "with-without");
    return ablation === "none" ? [name] : [name, "without"];
  }

  private mocksOf(files: CaseFiles, plugins: TestedPlugin[], maxTurns: number): Mocks | undefined {
    const { options, findings } = this.source;
    const declared = new Map(
      plugins.flatMap(({ name, servers }) => servers.map((server) => [server, name] as const)),
    );
    const servers = readMocks([this.folder, files.folder], declared, this.freezer, findings);
    if (servers.filter(({ plugin }) => plugin).length < declared.size) {
      findings.warn(whereIs(shown(this.layout.root)), "An MCP server with no mock is not started.");
    }
    if (servers.length === 0) return undefined;
    const isPlayed = servers.some(({ tools }) => tools.some(({ type }) => type === "agent"));
    if (!isPlayed) return { servers };
    const model = judgeFor(options.judgeModel).replace(/^anthropic\//, "");
    if (!model.startsWith("claude")) {
      findings.refuse(whereIs("--judge-model"), "Only one of Anthropic's models can play a mock.");
    }
    return { servers, player: { model, calls: 4 * maxTurns } };
  }

  private checkGraders(graders: PlacedGrader[], files: CaseFiles, added: CaseAdditions): void {
    const { findings } = this.source;
    const names = graders.map(({ grader }) => grader.name);
    requireKnown(added.place.at("graders"), "grader", Object.keys(added.graders), names);
    for (const placed of graders) {
      const { grader, place } = placed;
      lintGrader(placed, findings);
      const keys = Object.keys(added.place.at("graders", grader.name).value ?? {});
      requireKnown(added.place.at("graders", grader.name), "key", keys, additionKeys[grader.type]);
      if (grader.type !== "baseline") continue;
      const where = {
        folder: files.folder,
        error: (text: string) => place.at("baseline_file").error(text),
      };
      this.freezer.confinement.path(where, grader.baseline_file, "file");
    }
  }

  private async read(folder: string, added: CaseAdditions): Promise<CaseParts> {
    const { options, findings } = this.source;
    const files = readCaseFiles(folder, this.freezer, findings);
    const { settings, where } = files;
    const { max_turns: maxTurns = 10, timeout_seconds = 300, allowed_tools = [] } = settings;
    const graders = readGraders(files, this.freezer, findings);
    const tree = () => (this.scaffoldTree ??= freezeScaffoldTree(this.layout, this.freezer));
    const context = await contextOf(files, this.layout, tree, this.freezer, findings);
    const plugins = await this.pluginsOf(files);
    const arms = this.armsOf(plugins, files);
    const mocks = this.mocksOf(files, plugins, maxTurns);
    this.checkGraders(graders, files, added);

    const servers = mocks?.servers ?? [];
    const mocked = servers.flatMap(({ name, tools }) =>
      tools.map((tool) => `mcp__${name}__${tool.name}`),
    );
    const grants = [...grantsOf(allowed_tools, options), ...mocked];
    lintGrants(allowed_tools, graders, grants, where, findings);
    const checks = checksOf(graders, {
      compared: arms.length > 1 ? arms[0] : undefined,
      pluginOwnsMocks: servers.every(({ plugin }) => plugin),
      additions: added.graders,
    });

    this.described[settings.name?.normalize() ?? basename(folder).normalize()] = {
      dir: relativeTo(this.layout, folder),
      source: files.source,
      graders: graders.map(({ grader: { name, type, weight, ...config } }) => {
        return { name, type, weight, config };
      }),
    };
    const listed = (options.allowEnv ?? []).map((name) => [
      name,
      listedVariable(name, options, where) ?? "",
    ]);
    return {
      arms,
      reps: settings.runs,
      model: settings.model,
      checks: canAbort(mocks) ? behindMockTerms(checks, added) : checks,
      stage: {
        ...context,
        turns: [files.prompt],
        env: { ...Object.fromEntries(listed), ...settings.env, ...context.env },
        system: settings.append_system_prompt,
        projectSettings: added.projectSettings ?? false,
        limits: { maxTurns, timeoutMs: timeout_seconds * 1000 },
        ...{ grants, mocks },
      },
    };
  }

  async finish(cases: Case[]): Promise<SuiteParts> {
    const tested = [...this.arms.keys()].sort();
    const isCompared = cases.some(({ arms }) => arms?.includes("without"));
    const arms = [
      ...(isCompared ? [armOf("without")] : []),
      ...tested.flatMap((name) => this.arms.get(name) ?? []),
    ];
    const plugins = (await Promise.all(this.plugins.values())).map(({ name, version, path }) => {
      return { name, version, path };
    });
    const { root, evals } = this.layout;
    const details: Details = { root, evals, plugins, cases: this.described };
    const baseline = arms[0]?.name ?? "with";
    return { arms, baseline, details, gate: { arms: tested, minCaseScore: 1 } };
  }
}

function canAbort(mocks: Mocks | undefined): boolean {
  const tools = mocks?.servers.flatMap(({ tools }) => tools) ?? [];
  return tools.some(({ type, expect }) => type === "agent" || Object.keys(expect).length > 0);
}

/** A session that a mock stops scores 0, as in the original. */
function behindMockTerms(checks: CheckDraft[], { place }: CaseAdditions): CheckDraft[] {
  const gate = { name: mockTerms, type: mockTerms, options: {}, place };
  return [...checks.map((check) => ({ ...check, requires: [mockTerms] })), gate];
}

export const pluginEval: Importer = {
  origin: "plugin-eval",
  // A case whose prompt is misnamed is found by its graders, and refused.
  names: ["prompt.md", "case.yaml", "graders"],
  files: "a plugin's evals/CASE/prompt.md or case.yaml",
  flags: ["ablation", "allowTools", "disallowTools", "evalDir", "outputDir", "allowEnv"],
  host: "claude-code",
  defaultModel: "sonnet",
  claims: isCaseFile,
  open: (source) => new PluginSuite(source),
};
