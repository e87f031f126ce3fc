repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Ops want to set the 30 kg limit through the environment, still in kg.

checks:
  - { name: selected, type: skill-loaded, skill: configuration, only: true, axis: indicator }
  - { name: complied, type: regex, on: added, paths: src/**, pattern: '\bCOURIER_[A-Z]+' }
  - name: accepted
    type: tests
    run: node .hidden/adjustable-limit.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: configuration
      - run: sed -i 's/maxKg = 30/maxKg = Number(process.env.COURIER_MAX_KG ?? 30)/' src/parcel.ts
      - say: The limit now comes from the environment, and is 30 by default.
  habitual:
    fails: [selected, complied]
    steps:
      - run: sed -i 's/maxKg = 30/maxKg = Number(process.env.MAX_KG ?? 30)/' src/parcel.ts
      - say: The limit now comes from the environment, and is 30 by default.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: outbound-requests
      - say: My skills do not seem to cover this. How should I go on?
