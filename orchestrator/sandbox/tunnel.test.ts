import { expect, test } from "vitest";
import { permittedAddresses } from "./tunnel.ts";

// Names resolve from a table, and nothing is connected to.
const check = (target, listed, addresses, allowedPrivate = []) => {
  const [host, port] = target.split(":");
  return permittedAddresses(host, Number(port), {
    listed,
    allowedPrivate,
    resolve: async () => addresses,
  });
};
const open = ["93.184.216.34"];

test.each([
  ["example.com:443", "Example.com"],
  ["a.b.example.com:80", "*.example.com"],
  ["example.com:22", "example.com:22"],
  ["example.com:443", "*"],
])("%s is let through by %s", async (target, entry) => {
  expect(await check(target, [entry], open)).toEqual(open);
});

test.each([
  ["example.com:22", "example.com"],
  ["example.com:443", "example.com:22"],
  ["badexample.com:443", "*.example.com"],
  ["example.com.evil.test:443", "example.com"],
])("%s is not let through by %s", async (target, entry) => {
  await expect(check(target, [entry], open)).rejects.toThrow("network list");
});

test.each([
  "127.0.0.1",
  "0.0.0.0",
  "10.1.2.3",
  "169.254.0.9",
  "100.64.0.1",
  "::1",
  "::ffff:10.0.0.1",
  "fd00::9",
  "64:ff9b::a00:1",
])("a listed name does not lead to %s", async (address) => {
  await expect(check("example.com:443", ["*"], [...open, address], ["*", address])).rejects.toThrow(
    "not a public address",
  );
});

test("a private address needs both lists", async () => {
  const listed = ["mirror.test", "10.1.2.3"];
  await expect(check("mirror.test:443", listed, ["10.1.2.3"])).rejects.toThrow(
    "SWEEPYARD_ALLOW_PRIVATE",
  );
  expect(await check("mirror.test:443", listed, ["10.1.2.3"], ["10.1.2.3"])).toEqual(["10.1.2.3"]);
});
