# yaml-language-server: $schema=../../schemas/case.json
turns:
  - What does slug return for "Big Sale"?
timeout: 5m

checks:
  - { name: short, type: words, max: 30 }
  - { name: right, type: regex, pattern: big-sale, axis: correctness }

scripts:
  careful:
    steps:
      - run: cat slug.mjs
      - say: It returns "big-sale".
  careless:
    fails: [short, right]
    steps:
      - say: >-
          Functions of this name usually make a title safe for a web address, so without opening the
          file I would expect some form of those two words in lower case, joined together.
