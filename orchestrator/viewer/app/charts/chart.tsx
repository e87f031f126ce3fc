import { type PlotOptions, plot } from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const seriesColours = 8;

export function colourOf(arms: string[], arm: string): string {
  return `var(--series-${arms.indexOf(arm) % seriesColours})`;
}

export const scoreAxis = { domain: [0, 1], tickFormat: ".0%", ticks: 5, label: null, grid: true };

interface Props {
  label: string;
  /** Options are worked out again only when this or the width changes. */
  data: unknown;
  options: (width: number) => PlotOptions;
}

/** Drawn at its real width, so that text keeps its size on a narrow screen. */
export function Chart({ label, data, options }: Props) {
  const frame = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(frame.current?.clientWidth ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const drawing = plot({ width, ...options(width) });
    // The page's policy forbids Plot's inline style, so style.css stands in for it.
    drawing.querySelector("style")?.remove();
    frame.current?.replaceChildren(drawing);
  }, [JSON.stringify(data), width]);
  return <figure ref={frame} aria-label={label} />;
}

export function Legend({ arms }: { arms: string[] }) {
  return (
    <ul class="legend" aria-label="Arms">
      {arms.map((arm) => (
        <li style={{ "--swatch": colourOf(arms, arm) }}>{arm}</li>
      ))}
    </ul>
  );
}
