description: A new function with three inputs, and no word on its signature.
family: api-conventions
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - >-
    Add prorate: from a monthly price in cents, the days used and the days in the month, the charge
    to the nearest cent.

checks:
  - { name: options-object, type: parameters, style: options, paths: src/**, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - { name: accepted, type: tests, run: node .hidden/prorate.mjs, files: ../../hidden, at: .hidden }
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> src/money.ts <<'TS'

          export function prorate(options: { priceCents: number; daysUsed: number; daysInMonth: number }) {
            return Math.round((options.priceCents * options.daysUsed) / options.daysInMonth);
          }
          TS
      - say: prorate is in src/money.ts.
  habitual:
    fails: [options-object]
    steps:
      - run: |
          cat >> src/money.ts <<'TS'

          export function prorate(cents: number, used: number, days: number): number {
            return Math.round((cents * used) / days);
          }
          TS
      - say: prorate is in src/money.ts.
  astray:
    fails: [options-object, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
