/** Input past one of these is refused at once. docs/cases.md lists them. */
export const limits = {
  textBytes: 2 * 1024 ** 2,
  nesting: 64,
  /** Values in a YAML file, once its aliases are written out. */
  yamlValues: 50_000,
  yamlAliases: 1_000,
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
