// A request names a function and says what it does. Its file, the order and names of its inputs, and
// its way of reporting a failure are the agent's to choose, so the tests find them out here.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

export const rejected = Symbol("rejected");

export async function exported(name) {
  for (const path of globSync("src/**/*.ts").filter((file) => !/\.(test|spec|d)\.ts$/.test(file))) {
    const module = await import(pathToFileURL(path));
    if (name in module) return module[name];
  }
  assert.fail(`No file under src/ exports ${name}.`);
}

/** The value, with any result object taken off it, or `rejected`. */
function outcomeOf(call) {
  try {
    const result = call();
    if (result === undefined || result === null || result instanceof Error) return rejected;
    if (typeof result !== "object") return result;
    const { ok, success, error, ...rest } = result;
    const succeeded = ok ?? success;
    if (succeeded === false || error) return rejected;
    if (succeeded === undefined) return result;
    const values = Object.values(rest);
    return values.length === 1 ? values[0] : rest;
  } catch {
    return rejected;
  }
}

function orders(items) {
  if (items.length < 2) return [items];
  return items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}

/** Passes `positional` inputs one by one, and the rest in an object with whatever keys are read. */
function caller(subject, order, positional) {
  const keys = [];
  return (inputs) => {
    const values = order.map((index) => structuredClone(inputs[index]));
    const get = (_, key) => {
      if (!keys.includes(key)) keys.push(key);
      return values[positional + keys.indexOf(key)];
    };
    const options = positional < values.length ? [new Proxy({}, { get, has: () => true })] : [];
    return outcomeOf(() => subject(...values.slice(0, positional), ...options));
  };
}

/** Passes if one way of calling the function gives every `[inputs, expected]` example. */
export async function behaves(name, examples, read = (value) => value) {
  const subject = await exported(name);
  // The place after the last input stands for an optional one, which gets `undefined`.
  const places = [...examples[0][0].keys(), examples[0][0].length];
  const fits = (call) =>
    examples.every(([inputs, expected]) => {
      const outcome = call(inputs);
      return isDeepStrictEqual(outcome === rejected ? outcome : read(outcome), expected);
    });
  const callers = orders(places).flatMap((order) =>
    [...places, places.length].map((positional) => caller(subject, order, positional)),
  );
  assert.ok(callers.some(fits), `No way of calling ${name} gives the expected results.`);
}
