import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

interface Children {
  children: ComponentChildren;
}

export function Title({ text, children }: { text: string } & Partial<Children>) {
  useEffect(() => {
    document.title = text;
  }, [text]);
  return (
    <h1>
      {text} {children}
    </h1>
  );
}

export function Section(props: { title: string; controls?: ComponentChildren } & Children) {
  return (
    <section aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.controls}
      </header>
      {props.children}
    </section>
  );
}

/** The word carries the meaning, and `tone` only colours it. */
export function Badge({ text, tone = text }: { text: string; tone?: string }) {
  return (
    <span class="badge" data-tone={tone}>
      {text}
    </span>
  );
}

/** A wide table scrolls by itself, and the page does not. */
export function Table(props: { header: ComponentChildren[]; class?: string } & Children) {
  return (
    <div class="scrolls">
      <table class={props.class}>
        <thead>
          <tr>
            {props.header.map((heading) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>{props.children}</tbody>
      </table>
    </div>
  );
}

export function Facts({ facts }: { facts: string[][] }) {
  return (
    <dl>
      {facts.map(([label, value]) => (
        <>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}

export function Choice<Value extends string>(props: {
  label: string;
  value: Value;
  options: readonly Value[];
  onChange: (value: Value) => void;
}) {
  if (props.options.length < 2) return null;
  return (
    <label class="choice">
      {props.label}
      <select
        value={props.value}
        onChange={({ currentTarget }) => props.onChange(currentTarget.value as Value)}
      >
        {props.options.map((option) => (
          <option value={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

/** The first of a long list, and a button for more. The item at `needed` is always among them. */
export function useFirst<Item>(items: Item[], step: number, needed = -1) {
  const [count, setCount] = useState(step);
  const shown = items.slice(0, Math.max(count, needed + 1));
  const more = shown.length < items.length && (
    <button type="button" class="more" onClick={() => setCount(shown.length + step * 4)}>
      Show more ({items.length - shown.length} left)
    </button>
  );
  return { shown, more };
}
