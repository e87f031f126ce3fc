import assert from "node:assert/strict";
import { slug } from "./slug.mjs";

assert.equal(slug("Hello"), "hello");
assert.equal(slug("One two three"), "one-two-three");
