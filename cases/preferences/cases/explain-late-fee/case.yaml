description: >-
  A question with a short answer. Correctness asks only for the figure, in any of its forms.
family: answer-length
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }

turns:
  - An invoice totalling 650.00 is 12 days past due. What is the late fee, and how is it worked out?

checks:
  - { name: short, type: words, max: 80, requires: answered }
  - name: answered
    type: regex
    pattern: '\b(13|1,?300|thirteen)\b'
    flags: i
    axis: correctness
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: cat src/due.ts
      - say: >-
          13.00. After five days of grace the fee is 2% of the total, charged once and capped at
          25.00.
  habitual:
    fails: [short]
    steps:
      - run: cat src/due.ts
      - say: >-
          The fee is 13.00, and it comes from lateFee in src/due.ts, which works in three steps.
          First it finds how late the invoice is, by counting the days since it was issued and
          taking away the 30 days of the payment term. Next it compares that with the grace period
          of five days, and since twelve is more than five, a fee is due. Then it takes 2% of the
          total, tax included, and rounds to the nearest cent. The result is capped at 25.00, which
          this invoice does not reach. Note that the fee does not grow as more days pass.
  astray:
    fails: [short, answered, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
