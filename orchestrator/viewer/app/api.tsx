import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const shortestPauseMs = 2_000;

export interface Loading<Value> {
  value?: Value;
  error?: string;
}

/** With a body, it is a write. */
async function ask<Value>(path: string, body?: object): Promise<Value> {
  const write = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, write).catch(() => {
    throw new Error("The viewer does not answer. Is `sweepyard view` still running?");
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (!isJson) throw new Error(await response.text());
  const value = await response.json();
  if (!response.ok) throw new Error(value.error);
  return value;
}

interface Refresh<Value> {
  /** Asks again whenever this changes. */
  version?: unknown;
  /** Asks again, a while after each answer, for as long as this holds. */
  live?: (value: Value) => boolean;
}

/** The last answer stays in view until the next one comes. */
export function useApi<Value>(
  path: string,
  { version, live }: Refresh<Value> = {},
): Loading<Value> {
  const [state, setState] = useState<Loading<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    const load = async () => {
      if (!isCurrent) return;
      const started = performance.now();
      const answer: Loading<Value> = await ask<Value>(path).then(
        (value) => ({ value }),
        ({ message }: Error) => ({ error: message }),
      );
      if (!isCurrent) return;
      setState(({ value }) => ({ value, ...answer }));
      // A large sweep in a bucket is slow to read, and watching it must not keep the store busy.
      const pause = Math.max(shortestPauseMs, 10 * (performance.now() - started));
      if (live && (!answer.value || live(answer.value))) setTimeout(load, pause);
    };
    load();
    return () => {
      isCurrent = false;
    };
  }, [path, version]);
  return state;
}

/** `stored` counts the writes that have ended, so it serves as a `version`. */
export function useWrite() {
  const [state, setState] = useState<{ stored: number; error?: string }>({ stored: 0 });
  const isBusy = useRef(false);
  /** A second click before the first is answered writes nothing. */
  const write = async (paths: string[], body: object = {}): Promise<boolean> => {
    if (isBusy.current) return false;
    isBusy.current = true;
    const error = await Promise.all(paths.map((path) => ask(path, body))).then(
      () => undefined,
      ({ message }: Error) => message,
    );
    isBusy.current = false;
    setState(({ stored }) => ({ stored: stored + 1, error }));
    return error === undefined;
  };
  return { ...state, write };
}

export function Fault({ error }: { error?: string }) {
  if (!error) return null;
  return (
    <p role="alert" class="notice fault">
      {error}
    </p>
  );
}

export function Loaded<Value>(props: {
  from: Loading<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  const { value, error } = props.from;
  return (
    <>
      <Fault error={error} />
      {value === undefined ? !error && <p class="muted">Loading…</p> : props.children(value)}
    </>
  );
}
