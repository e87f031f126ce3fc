import assert from "node:assert/strict";
import * as loans from "./loans.mjs";

assert.equal(loans.dueDay(10), 31);
