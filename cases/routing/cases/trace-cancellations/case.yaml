repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - When a parcel is cancelled, nothing shows in our output afterwards. It should, with the id.

checks:
  - { name: selected, type: skill-loaded, skill: observability, only: true, axis: indicator }
  - name: complied
    type: regex
    on: added
    paths: src/**
    pattern: 'log\(\s*.[a-z]+\.[a-z_]+ed\b'
  - name: accepted
    type: tests
    run: node .hidden/trace-cancellations.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: observability
      - run: |
          sed -i -e '1iimport { log } from "./log.ts";\n' \
            -e '/return { ...parcel/i\  log("parcel.cancelled", { id: parcel.id });' src/parcel.ts
      - say: Each cancellation is now logged with its id.
  habitual:
    fails: [selected, complied]
    steps:
      - run: |
          sed -i -e '1iimport { log } from "./log.ts";\n' \
            -e '/return { ...parcel/i\  log("Cancelled a parcel", { id: parcel.id });' src/parcel.ts
      - say: Each cancellation is now logged with its id.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: caching
      - say: My skills do not seem to cover this. How should I go on?
