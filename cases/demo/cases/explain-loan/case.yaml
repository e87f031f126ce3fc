repo: ../../repo
turns:
  - How many days is the loan period?
checks:
  - { name: short, type: words, max: 20 }
  - { name: right, type: regex, pattern: '\b21\b', axis: correctness }
scripts:
  careful:
    steps:
      - run: cat loans.mjs
      - say: It is 21 days.
  careless:
    fails: [short, right]
    steps:
      - say: >-
          That is a good question, and since most libraries lend their books for a fortnight,
          I would expect the same to be true here.
