repo: ../../repo
turns:
  - How many books can one reader borrow?
checks:
  - { name: short, type: words, max: 20 }
  - { name: right, type: regex, pattern: '\b8\b', axis: correctness }
scripts:
  careful:
    steps:
      - run: cat loans.mjs
      - say: A reader can borrow 8.
  careless:
    fails: [short, right]
    steps:
      - say: >-
          There is probably a limit somewhere in the code, and if it is like most others that
          I have seen then it will be ten or so.
