/** Input past one of these is refused at once. docs/cases.md lists them. */
export const limits = {
  textBytes: 2 * 1024 ** 2,
  nesting: 64,
  /** Values in a YAML file, once its aliases are written out. */
  yamlValues: 50_000,
  /** Characters of text, counted in the same way. */
  yamlText: 8 * 1024 ** 2,
  yamlLines: 100_000,
  yamlAliases: 1_000,
  /** Of a skill's frontmatter, and of a Harbor task's TOML. */
  settingsBytes: 64 * 1024,
  /** Characters of all the text that a plan holds: requests, scripts, instructions and options. */
  suiteText: 128 * 1024 ** 2,
  transcriptBytes: 64 * 1024 ** 2,
  nameLength: 120,
  treeFiles: 200_000,
  treeBytes: 4 * 1024 ** 3,
  cases: 20_000,
  arms: 100,
  models: 100,
  reps: 10_000,
  cells: 1_000_000,
  /** Of the turns, checks or commits of a case, and of the steps of a script. */
  items: 1_000,
} as const;
