repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Add isStale, true of a parcel that was registered more than 14 days ago.

checks:
  - { name: selected, type: skill-loaded, skill: clock-access, only: true, axis: indicator }
  - name: complied
    type: regex
    on: added
    paths: src/**
    pattern: ',\s*now(: number)? = Date\.now\(\),?\s*\)'
  - name: accepted
    type: tests
    run: node .hidden/stale-parcels.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: clock-access
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function isStale(parcel: Parcel, now = Date.now()): boolean {
            return now - parcel.registeredAt > 14 * 24 * 60 * 60 * 1000;
          }
          TS
      - say: isStale is in src/parcel.ts.
  habitual:
    fails: [selected, complied]
    steps:
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function isStale(parcel: Parcel): boolean {
            return Date.now() - parcel.registeredAt > 14 * 24 * 60 * 60 * 1000;
          }
          TS
      - say: isStale is in src/parcel.ts.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: accessibility
      - say: My skills do not seem to cover this. How should I go on?
