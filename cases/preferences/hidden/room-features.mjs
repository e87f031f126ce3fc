import { test } from "node:test";
import { behaves } from "./any-api.mjs";

test("the three features pass, and nothing else", () =>
  behaves("isFeature", [
    [["screen"], true],
    [["whiteboard"], true],
    [["phone"], true],
    [["sofa"], false],
    [["toString"], false],
  ]));
