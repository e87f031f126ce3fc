/** The common forms of keys and tokens. It cannot know a password from any other word. */
const secret = new RegExp(
  [
    /sk-[\w-]{20,300}/,
    /(?:gh[pousr]|github_pat|npm|[sr]k_live)_\w{20,300}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}/,
    /(?:AIza|glpat-|xox[abprs]-)[\w-]{20,300}/,
    /Bearer [\w.~+/-]{20,2000}/,
  ]
    .map(({ source }) => `(?<=^|[^A-Za-z0-9]|\\\\[nt])${source}`)
    .concat(/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*/.source)
    .join("|"),
  "g",
);

export function holdsSecret(text: string): boolean {
  return text.search(secret) >= 0;
}

export function withoutSecrets(text: string): string {
  return text.replace(secret, "[secret]");
}
