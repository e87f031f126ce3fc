export interface DiffLine {
  kind: "added" | "removed" | "kept" | "remark";
  /** In the new file. */
  number?: number;
  text: string;
}

export interface FileDiff {
  path: string;
  lines: DiffLine[];
}

const kinds: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "kept" };

/** The header names the path twice, so it is the second half, less `b/` and any quotes. */
function pathIn(header: string): string {
  const names = header.slice("diff --git ".length);
  const name = names.slice(Math.ceil(names.length / 2));
  return name.startsWith('"') ? name.slice(3, -1).replace(/\\(["\\])/g, "$1") : name.slice(2);
}

/** A patch comes from a sandbox. One that is malformed is still shown, which a strict parser would refuse. */
export function diffView(patch: string): FileDiff[] {
  const files = patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
  return files.map((file) => {
    const [header = "", ...rest] = file.replace(/\n$/, "").split("\n");
    let next: number | undefined;
    const lines = rest.flatMap((text): DiffLine[] => {
      const hunk = /^@@ -\S+ \+(\d+)/.exec(text);
      if (hunk) next = Number(hunk[1]);
      if (next === undefined) return /^(---|\+\+\+) /.test(text) ? [] : [{ kind: "remark", text }];
      const kind = kinds[text.charAt(0)] ?? "remark";
      return [{ kind, text, number: kind === "added" || kind === "kept" ? next++ : undefined }];
    });
    return { path: pathIn(header), lines };
  });
}
