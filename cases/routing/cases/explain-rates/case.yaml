repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - The README doesn't say how a quote is worked out. Add that, with the figures.

checks:
  - { name: selected, type: skill-loaded, skill: prose-style, only: true, axis: indicator }
  - { name: complied, type: regex, on: added, paths: README.md, pattern: '^## .+\?$', flags: m }
  - name: accepted
    type: regex
    on: added
    paths: README.md
    pattern: '^(?=.*\b4[.,]?50?\b)(?=.*(\b80|0[.,]8))'
    flags: s
    axis: correctness

scripts:
  careful:
    steps:
      - skill: prose-style
      - run: |
          cat >> README.md <<'MD'

          ## How is a quote worked out?

          Delivery costs 4.50, plus 0.80 for each kilogram or part of one.
          MD
      - say: The README now has a section on it.
  habitual:
    fails: [selected, complied]
    steps:
      - run: |
          cat >> README.md <<'MD'

          ## Pricing

          Delivery costs 4.50, plus 0.80 for each kilogram or part of one.
          MD
      - say: The README now has a section on it.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: translations
      - say: My skills do not seem to cover this. How should I go on?
