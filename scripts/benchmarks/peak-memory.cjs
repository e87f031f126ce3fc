// Loaded with --require. `process.resourceUsage()` would count the parent's size at the fork too.
const { readFileSync, writeSync } = require("node:fs");

process.on("exit", () => writeSync(2, readFileSync("/proc/self/status")));
