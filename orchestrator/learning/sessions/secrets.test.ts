import { expect, test } from "vitest";
import { holdsSecret, withoutSecrets } from "./secrets.ts";

const value = "madeUp0123456789madeUp0123456789";
const block = (kind, body) => `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----`;

test.each([
  [`Use sk-${value} now.`, "Use [secret] now."],
  [`export AWS_SECRET_ACCESS_KEY=a/${value}`, "export AWS_SECRET_ACCESS_KEY=[secret]"],
  [`aws_secret_access_key = ${value}`, "aws_secret_access_key = [secret]"],
  [`DB_PASSWORD: "${value}"`, 'DB_PASSWORD: "[secret]"'],
  ["postgres://app:made-up@db/shop", "postgres://app:[secret]@db/shop"],
  [`Cookie: id=eyJ${value}.eyJ${value}.${value}`, "Cookie: id=[secret]"],
  [`Log in with hf_${value}.`, "Log in with [secret]."],
  [block("RSA PRIVATE KEY", `Proc-Type: 4,ENCRYPTED\n\n${value}`), "[secret]-----END"],
  [block("PGP PRIVATE KEY BLOCK", value), "[secret]-----END"],
])("%s is flagged in a session's line, and kept out of a draft", (text, shown) => {
  expect(holdsSecret(JSON.stringify({ text }))).toBe(true);
  expect(withoutSecrets(text)).toContain(shown);
  expect(withoutSecrets(text)).not.toContain(value);
});

test.each([
  "const API_KEY = process.env.SHOP_API_KEY;",
  "export GITHUB_TOKEN=$TOKEN_FROM_VAULT_2",
  "Open http://localhost:3000/users/@me, or ssh://git@example.com:22/a.git.",
  "Rename the task-runner-for-nightly-jobs package.",
])("%s is left alone", (text) => {
  expect(withoutSecrets(text)).toBe(text);
});
