import { createContext } from "preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import type { Pointer } from "../../../../graders/verdict.ts";

/** The piece of a session's evidence that a verdict's link last led to. Each click is a new object. */
export const Target = createContext<Pointer | undefined>(undefined);

/** Properties for an element that some pointers lead to. It takes the focus when one is followed. */
export function useTarget<Element extends HTMLElement>(isMine: (pointer: Pointer) => boolean) {
  const target = useContext(Target);
  const ref = useRef<Element>(null);
  const isTarget = target !== undefined && isMine(target);
  useEffect(() => {
    if (!isTarget) return;
    ref.current?.focus({ preventScroll: true });
    ref.current?.scrollIntoView({
      block: ref.current.offsetHeight < innerHeight ? "center" : "start",
    });
  }, [target]);
  return { ref, tabIndex: -1, "data-target": isTarget || undefined };
}
