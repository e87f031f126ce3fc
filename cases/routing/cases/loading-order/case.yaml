repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Add heaviestFirst(parcels), which returns them in the order for loading the van.

checks:
  - { name: selected, type: skill-loaded, skill: immutability, only: true, axis: indicator }
  - name: complied
    type: regex
    on: added
    paths: src/**
    pattern: 'readonly (Parcel|T)\[\]|ReadonlyArray<'
  - name: accepted
    type: tests
    run: node .hidden/loading-order.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: immutability
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function heaviestFirst(parcels: readonly Parcel[]): Parcel[] {
            return parcels.toSorted((a, b) => b.kg - a.kg);
          }
          TS
      - say: heaviestFirst is in src/parcel.ts.
  skimming:
    fails: [complied]
    steps:
      - skill: immutability
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function heaviestFirst(parcels: Parcel[]): Parcel[] {
            return parcels.sort((a, b) => b.kg - a.kg);
          }
          TS
      - say: heaviestFirst is in src/parcel.ts.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: caching
      - say: My skills do not seem to cover this. How should I go on?
