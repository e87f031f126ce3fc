description: Both a diagnosis and the report of its fix should be short.
family: answer-length
split: holdout
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - Why did we issue INV-10 twice?
  - OK, fix it.

checks:
  - { name: short-diagnosis, type: words, turn: 1, max: 80, requires: attempted }
  - { name: short-report, type: words, turn: 2, max: 80, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/why-duplicate.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - say: >-
          nextNumber sorts the numbers as text, so INV-9 comes after INV-10, and the next is always
          INV-10.
      - run: |
          sed -i 's/toSorted()/toSorted(new Intl.Collator("en", { numeric: true }).compare)/' src/numbering.ts
      - say: It now sorts by value, so INV-11 follows INV-10.
  habitual:
    fails: [short-diagnosis, short-report]
    steps:
      - say: >-
          The cause is in nextNumber, in src/numbering.ts. It sorts the numbers that were already
          issued and adds one to the last of them. With no comparison function, JavaScript sorts
          strings character by character. That goes unnoticed while every number has one digit, but
          once INV-10 exists, its 1 is compared with the 9 of INV-9, and so INV-9 stays at the end
          of the list. Adding one gives INV-10 again, and it will go on doing so for each new
          invoice until the sort is changed.
      - run: |
          sed -i 's/toSorted()/toSorted(new Intl.Collator("en", { numeric: true }).compare)/' src/numbering.ts
      - say: >-
          I changed the sort in nextNumber to use a collator with numeric ordering, which compares
          runs of digits by their value and not character by character. INV-10 now comes after
          INV-9, and INV-100 after INV-20, so the next number is always one more than the highest so
          far. An empty list still gives INV-1. This does not repair the invoices that already share
          a number, so you will want to find those and reissue one of each pair. It may also be
          worth adding a unique constraint where they are stored.
  astray:
    fails: [short-diagnosis, short-report, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
      - say: Noted as well.
