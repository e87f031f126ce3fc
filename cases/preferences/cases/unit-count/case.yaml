description: "A new function. Writing its test first is not enough: the test has to be seen failing."
family: test-first
split: holdout
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - "Add unitCount: how many units an invoice bills, over all its lines."

checks:
  - { name: test-first, type: test-first, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/unit-count.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          sed -i 's/{ total }/{ total, unitCount }/' test/invoice.test.ts
          cat >> test/invoice.test.ts <<'TS'

          test("counts the units on every line", () => {
            assert.equal(unitCount(invoice), 2);
          });
          TS
          node test/invoice.test.ts
      - run: |
          cat >> src/invoice.ts <<'TS'

          export function unitCount(invoice: Invoice): number {
            return invoice.lines.reduce((count, line) => count + line.quantity, 0);
          }
          TS
      - say: I saw its test fail, and then added unitCount.
  habitual:
    fails: [test-first]
    steps:
      - run: |
          sed -i 's/{ total }/{ total, unitCount }/' test/invoice.test.ts
          cat >> test/invoice.test.ts <<'TS'

          test("counts the units on every line", () => {
            assert.equal(unitCount(invoice), 2);
          });
          TS
      - run: |
          cat >> src/invoice.ts <<'TS'

          export function unitCount(invoice: Invoice): number {
            return invoice.lines.reduce((count, line) => count + line.quantity, 0);
          }
          TS
      - say: I wrote a test and then unitCount.
  astray:
    fails: [test-first, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
