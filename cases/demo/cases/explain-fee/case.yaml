repo: ../../repo
turns:
  - What is the fee, in cents, for four days late?
checks:
  - { name: short, type: words, max: 20 }
  - { name: right, type: regex, pattern: '\b100\b', axis: correctness }
scripts:
  careful:
    steps:
      - run: cat loans.mjs
      - say: It is 100 cents.
  careless:
    fails: [short, right]
    steps:
      - say: >-
          Libraries set their fees in all sorts of ways, and without reading the code I would
          guess that it comes to about half a dollar.
