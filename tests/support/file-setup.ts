import { afterAll } from "vitest";
import { killLeftoverClis } from "./cli.ts";

afterAll(killLeftoverClis);

// For the S3 clients that tests make themselves. The CLI inherits nothing, and must do without.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
