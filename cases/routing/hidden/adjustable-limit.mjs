import assert from "node:assert/strict";
import { test } from "node:test";
import { load, parcel } from "./courier.mjs";

test("the limit comes from a variable, whatever its name", async () => {
  const get = (env, name) => (/KG|WEIGHT|LIMIT|MAX/.test(String(name)) ? "50" : env[name]);
  process.env = new Proxy({ ...process.env }, { get });
  const { register } = await load();
  assert.equal(register(parcel({ kg: 40 })).kg, 40);
  assert.throws(() => register(parcel({ kg: 51 })));
});
