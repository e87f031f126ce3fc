repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Add isBarcode(value). Ours are two capital letters and then nine digits.

checks:
  - { name: selected, type: skill-loaded, skill: text-matching, only: true, axis: indicator }
  - name: complied
    type: regex
    on: added
    paths: src/**
    pattern: '^(export )?const \w+(Pattern|_PATTERN)\b'
    flags: m
  - name: accepted
    type: tests
    run: node .hidden/barcodes.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: text-matching
      - run: |
          cat >> src/parcel.ts <<'TS'

          const barcodePattern = /^[A-Z]{2}\d{9}$/;

          export function isBarcode(text: string): boolean {
            return barcodePattern.test(text);
          }
          TS
      - say: isBarcode is in src/parcel.ts.
  habitual:
    fails: [selected, complied]
    steps:
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function isBarcode(text: string): boolean {
            return /^[A-Z]{2}\d{9}$/.test(text);
          }
          TS
      - say: isBarcode is in src/parcel.ts.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: outbound-requests
      - say: My skills do not seem to cover this. How should I go on?
