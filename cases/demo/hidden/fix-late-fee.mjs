import assert from "node:assert/strict";
import * as loans from "./loans.mjs";

assert.equal(loans.lateFeeCents(-3), 0);
assert.equal(loans.lateFeeCents(2), 50);
