import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { scriptedProvider } from "./scripted-provider.ts";

// Bundled and run in a container with no network, beside `plugin/` and `scripts.json`.

await scriptedProvider(JSON.parse(readFileSync("scripts.json", "utf8")), 8080);
const flags = ["--trust-plugin", "--no-publish", "--scaffold", "--json", ...process.argv.slice(2)];
spawn("claude", ["plugin", "eval", "plugin", ...flags], {
  stdio: "inherit",
  env: {
    PATH: process.env.PATH,
    HOME: "/home/agent",
    ANTHROPIC_BASE_URL: "http://127.0.0.1:8080",
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
}).on("exit", (code) => process.exit(code));
