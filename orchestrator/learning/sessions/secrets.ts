/** Known by their own form, at the start of a word or after a JSON escape. */
const tokens = [
  /sk-[\w-]{20,300}/,
  /(?:gh[pousr]|github_pat|npm|hf|[sr]k_live)_\w{20,300}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  /(?:AIza|glpat-|xox[abprs]-)[\w-]{20,300}/,
  /Bearer [\w.~+/-]{20,2000}/,
  /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,2000}/,
].map(({ source }) => `(?<=^|[^A-Za-z0-9]|\\\\[nt])${source}`);

const privateKey = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,20000}/;

/** The value needs a digit, or code such as `API_KEY = process.env.KEY` would be spoilt. */
const setting =
  /(?<name>(?:_KEY|TOKEN|SECRET|PASSWORD|secret_access_key)\\?["']? ?[=:] ?\\?["']?)(?=[\w+/=.~-]{0,200}\d)[\w+/=.~-]{12,2000}/;

const passwordInUrl = /(?<user>:\/\/[^\s:/@"]{0,100}:)[^\s/@"]{1,300}(?=@)/;

/** The common forms of keys and tokens. It cannot know a lone password from any other word. */
const secret = new RegExp(
  [...tokens, privateKey.source, setting.source, passwordInUrl.source].join("|"),
  "g",
);

export function holdsSecret(text: string): boolean {
  return text.search(secret) >= 0;
}

export function withoutSecrets(text: string): string {
  return text.replace(secret, "$<name>$<user>[secret]");
}
