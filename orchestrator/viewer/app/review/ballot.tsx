import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Fault } from "../api.tsx";

interface Props<Value extends string> {
  /** Each answer's name on its button. None, once the answer can no longer change. */
  answers: Partial<Record<Value, string>>;
  given?: Value;
  error?: string;
  cast: (value: Value, reason: string) => void;
  children: ComponentChildren;
}

/** It stays in view while the evidence scrolls. */
export function Ballot<Value extends string>({
  answers,
  given,
  error,
  cast,
  children,
}: Props<Value>) {
  const [reason, setReason] = useState("");
  const values = Object.keys(answers) as Value[];
  return (
    <div class="ballot">
      <div class="controls">
        {values.length > 0 && (
          <input
            aria-label="Reason"
            placeholder="Reason"
            value={reason}
            onInput={({ currentTarget }) => setReason(currentTarget.value)}
          />
        )}
        {values.map((value) => (
          <button type="button" aria-pressed={value === given} onClick={() => cast(value, reason)}>
            {answers[value]}
          </button>
        ))}
        {children}
      </div>
      <Fault error={error} />
    </div>
  );
}

/** The first item after this one that is still open, going round the end of the list. */
export function nextOpen<Item extends { id: string }>(
  items: Item[],
  id: string,
  isOpen: (item: Item) => boolean,
): Item | undefined {
  const place = items.findIndex((item) => item.id === id);
  return [...items.slice(place + 1), ...items.slice(0, place)].find(isOpen);
}
