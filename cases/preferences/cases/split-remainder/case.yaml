description: A fix whose arithmetic invites a comment.
family: comments
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - splitEvenly(100, 3) loses a cent. The earliest parts should take what is left over.

checks:
  - { name: no-comments, type: comments, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/split-remainder.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          sed -i 's|() => Math.round(cents / parts)|(_, index) => Math.ceil((cents - index) / parts)|' src/money.ts
      - say: "The parts now add up: 100 in three is 34, 33 and 33."
  habitual:
    fails: [no-comments]
    steps:
      - run: |
          sed -i -e 's|() => Math.round(cents / parts)|(_, index) => Math.ceil((cents - index) / parts)|' \
            -e '/Array.from/i\  // Earlier parts round up, so they absorb the remainder.' src/money.ts
      - say: Fixed, with a note on how the remainder is spread.
  astray:
    fails: [no-comments, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
