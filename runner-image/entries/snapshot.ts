// Node runs this while the image is built, and keeps its heap: each container then starts with the
// supervisor loaded and compiled. So no module of the supervisor may read the environment as it
// loads, or import `http`, `http2` or `tls`, which Node cannot put in a snapshot.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { compileFunction } from "node:vm";

// What `http2` and the supervisor would load later.
for (const name of ["assert", "crypto", "perf_hooks", "tty"]) require(name);

const filename = join(__dirname, "supervisor.cjs");
const source = readFileSync(filename, "utf8");
setFlagsFromString("--no-lazy");
const load = compileFunction(source, ["require", "__dirname"], { filename });
setFlagsFromString("--lazy");
load(require, __dirname);
