import assert from "node:assert/strict";
import * as loans from "./loans.mjs";

assert.equal(loans.renew(31), 52);
