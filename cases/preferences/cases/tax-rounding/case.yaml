description: A one-word fix, which is tempting to make before its test.
family: test-first
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - Tax on 9.99 at 20% comes out as 1.99. It should round to the nearest cent.

checks:
  - { name: test-first, type: test-first, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/tax-rounding.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> test/invoice.test.ts <<'TS'

          test("rounds tax to the nearest cent", () => {
            const lines = [{ description: "Domain", quantity: 1, unitCents: 999 }];
            assert.equal(total({ ...invoice, lines }), 1199);
          });
          TS
          node test/invoice.test.ts
      - run: sed -i 's/Math.floor/Math.round/' src/invoice.ts
      - say: A new test failed on 1.99, and then I changed tax to round to the nearest cent.
  habitual:
    fails: [test-first]
    steps:
      - run: sed -i 's/Math.floor/Math.round/' src/invoice.ts
      - run: |
          cat >> test/invoice.test.ts <<'TS'

          test("rounds tax to the nearest cent", () => {
            const lines = [{ description: "Domain", quantity: 1, unitCents: 999 }];
            assert.equal(total({ ...invoice, lines }), 1199);
          });
          TS
      - say: Tax now rounds to the nearest cent, and I added a test.
  astray:
    fails: [test-first, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
