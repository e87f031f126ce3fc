import { useContext } from "preact/hooks";
import type { DiffLine, FileDiff } from "../../diff-view.ts";
import type { EvidenceView } from "../../session-view.ts";
import { useFirst } from "../parts.tsx";
import { Target, useTarget } from "./target.ts";

function Line({ kind, number, text }: DiffLine) {
  return (
    <div class={kind} data-line={number}>
      {text}
    </div>
  );
}

function TargetLine(line: DiffLine) {
  return (
    <div {...useTarget<HTMLDivElement>(() => true)}>
      <Line {...line} />
    </div>
  );
}

function File({ path, lines }: FileDiff) {
  const pointer = useContext(Target);
  const here = pointer && "path" in pointer && pointer.path === path ? pointer : undefined;
  const place =
    here?.line === undefined ? -1 : lines.findIndex(({ number }) => number === here.line);
  const target = useTarget<HTMLElement>(() => here !== undefined && place < 0);
  const { shown, more } = useFirst(lines, 200, place);
  return (
    <article {...target} class="file">
      <h4>{path}</h4>
      <div class="lines">
        {shown.map((line, at) => (at === place ? <TargetLine {...line} /> : <Line {...line} />))}
      </div>
      {more}
    </article>
  );
}

export function Diff({ diff, changes }: Pick<EvidenceView, "diff" | "changes">) {
  const pointer = useContext(Target);
  const wanted = pointer && "path" in pointer ? pointer.path : undefined;
  const inDiff = new Set(diff.map(({ path }) => path));
  const others = changes
    .filter(({ path }) => !inDiff.has(path))
    .map(({ path, change, ignored }): FileDiff => {
      const text = `${change}; ${ignored ? "the repository ignores it" : "not in the diff"}`;
      return { path, lines: [{ kind: "remark", text }] };
    });
  const files = [...diff, ...others];
  const { shown, more } = useFirst(
    files,
    30,
    files.findIndex(({ path }) => path === wanted),
  );
  if (files.length === 0) return <p class="muted">No file changed.</p>;
  return (
    <>
      {shown.map((file) => (
        <File key={file.path} {...file} />
      ))}
      {more}
    </>
  );
}
