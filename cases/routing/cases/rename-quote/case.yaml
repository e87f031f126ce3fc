repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Rename quote to priceOf.

checks:
  - { name: selected, type: skill-loaded, skill: deprecation, only: true, axis: indicator }
  - { name: complied, type: regex, on: added, paths: src/**, pattern: '@deprecated[^]*\bquote\b' }
  - name: accepted
    type: tests
    run: node .hidden/rename-quote.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: deprecation
      - run: |
          sed -i 's/function quote/function priceOf/' src/rates.ts
          cat >> src/rates.ts <<'TS'

          /** @deprecated Use priceOf. */
          export const quote = priceOf;
          TS
      - say: It is now called priceOf.
  habitual:
    fails: [selected, complied]
    steps:
      - run: sed -i 's/function quote/function priceOf/' src/rates.ts
      - say: It is now called priceOf.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: dependency-updates
      - say: My skills do not seem to cover this. How should I go on?
