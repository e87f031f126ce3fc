import { createCipheriv } from "node:crypto";
import { join } from "node:path";
import { seededRandom } from "../../orchestrator/stats/bootstrap.ts";
import { writeFolder } from "./folders.ts";
import { exec } from "./stack.ts";

const pathOf = (file: number): string =>
  `packages/p${Math.floor(file / 500)}/m${Math.floor(file / 20) % 25}/f${file}`;

function sourceOf(bytes: number, random: () => number): string {
  const name = (): string => `value${Math.floor(random() * 5000)}`;
  let text = "";
  while (text.length < bytes) text += `export const ${name()} = combine(${name()}, ${name()});\n`;
  return text;
}

/**
 * A suite whose case is a real git repository, of 10 kB a file on average. A third of its bytes are
 * in files that do not compress. Each session changes one file, and one check reads another.
 */
export async function largeRepositorySuite(files: number, checks: object[] = []): Promise<string> {
  const [changed, untouched] = [`${pathOf(1)}.ts`, `${pathOf(2)}.ts`];
  const suite = writeFolder({
    "sweep.yaml": { reps: 4, arms: { bare: {} }, models: { dry: { host: "scripted" } } },
    "cases/large/case.yaml": {
      repo: { path: "repo", revision: "main" },
      turns: ["Add a constant."],
      checks: [
        { name: "scope", type: "diff-scope", require: [changed], maxFiles: 1 },
        { name: "added", type: "regex", file: changed, pattern: "const added" },
        { name: "kept", type: "regex", file: untouched, pattern: "combine", kept: true },
        ...checks,
      ],
      scripts: {
        add: { steps: [{ run: `echo 'const added = 1;' >> ${changed}` }, { say: "Done." }] },
      },
    },
  });

  const repository = join(suite, "cases/large/repo");
  const random = seededRandom(1);
  const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
  for (let file = 0; file < files; file++) {
    const spread = 0.5 + random();
    const content =
      file % 20 === 19
        ? { [`${pathOf(file)}.png`]: noise.update(Buffer.alloc(Math.round(70_000 * spread))) }
        : { [`${pathOf(file)}.ts`]: sourceOf(7_350 * spread, random) };
    writeFolder(content, repository);
  }
  const commands = [
    "git init -qb main",
    "git -c core.compression=1 add .",
    "git -c user.name=Test -c user.email=test@example.com -c gc.auto=0 commit -qm Start",
  ];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  await exec("sh", ["-c", commands.join(" && ")], { cwd: repository, env });
  return suite;
}
