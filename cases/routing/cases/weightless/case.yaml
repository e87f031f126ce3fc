repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - register lets through a parcel of zero kg, or less. Stop it.

checks:
  - { name: selected, type: skill-loaded, skill: failure-codes, only: true, axis: indicator }
  - { name: complied, type: regex, on: added, paths: src/**, pattern: '\bE_[A-Z_]+: ' }
  - name: accepted
    type: tests
    run: node .hidden/weightless.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: failure-codes
      - run: |
          sed -i '/Too heavy/i\  if (details.kg <= 0) throw new RangeError("E_NO_WEIGHT: No weight.");' src/parcel.ts
      - say: register now refuses them.
  skimming:
    fails: [complied]
    steps:
      - skill: failure-codes
      - run: |
          sed -i '/Too heavy/i\  if (details.kg <= 0) throw new RangeError("No weight.");' src/parcel.ts
      - say: register now refuses them.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: translations
      - say: My skills do not seem to cover this. How should I go on?
