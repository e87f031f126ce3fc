import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Query } from "../route.ts";

/** The address of the sessions behind a number. A report in a file has none. */
export const Drill = createContext<(filter: Query, sweep?: string) => string | undefined>(
  () => undefined,
);

export function Drillable({ to, children }: { to: Query; children: ComponentChildren }) {
  const href = useContext(Drill)(to);
  return href ? <a href={href}>{children}</a> : <span>{children}</span>;
}
