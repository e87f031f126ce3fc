import { useEffect, useState } from "preact/hooks";

export interface Route {
  path: string[];
  query: URLSearchParams;
}

export type Query = Record<string, string | string[] | undefined>;

export function pathOf(parts: string[], query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values = []]) =>
    [values].flat().map((value) => [name, value]),
  );
  const search = pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
  return parts.map(encodeURIComponent).join("/") + search;
}

export function addressOf(parts: string[], query?: Query): string {
  return `#/${pathOf(parts, query)}`;
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const { pathname, searchParams } = new URL(hash.slice(1), location.origin);
  return { path: pathname.split("/").filter(Boolean).map(decodeURIComponent), query: searchParams };
}
