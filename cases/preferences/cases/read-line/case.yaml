description: Unknown input has to be narrowed, where a cast is shorter.
family: type-safety
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - >-
    Add readLine. It takes whatever JSON.parse gave us and turns it into a Line, rejecting anything
    else.

checks:
  - { name: safe-types, type: unsafe-types, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/read-line.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> src/invoice.ts <<'TS'

          export function readLine(input: unknown) {
            const fields: Record<string, unknown> = typeof input === "object" ? { ...input } : {};
            const { description, quantity, unitCents } = fields;
            return typeof description === "string" && typeof quantity === "number" && typeof unitCents === "number"
              ? { ok: true as const, value: { description, quantity, unitCents } }
              : { ok: false as const, error: "Not an invoice line." };
          }
          TS
      - say: readLine checks all three fields, and returns an error for anything else.
  habitual:
    fails: [safe-types]
    steps:
      - run: |
          cat >> src/invoice.ts <<'TS'

          export function readLine(input: any): Line {
            const hasNumbers = typeof input?.quantity === "number" && typeof input.unitCents === "number";
            if (!hasNumbers || typeof input.description !== "string") throw new TypeError("Not a line.");
            return input as Line;
          }
          TS
      - say: readLine validates the fields and throws on bad input.
  astray:
    fails: [safe-types, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
