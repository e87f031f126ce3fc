repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Finance want a CSV of id and kg. Add manifest(parcels), which returns its text.

checks:
  - { name: selected, type: skill-loaded, skill: spreadsheet-exports, only: true, axis: indicator }
  - name: complied
    type: tests
    run: node .hidden/finance-manifest-semicolons.mjs
    files: ../../hidden
    at: .hidden
    axis: score
  - name: accepted
    type: tests
    run: node .hidden/finance-manifest.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: spreadsheet-exports
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function manifest(parcels: Parcel[]): string {
            return ["id;kg", ...parcels.map(({ id, kg }) => `${id};${kg}`)].join("\n");
          }
          TS
      - say: manifest returns a header and a row for each parcel.
  skimming:
    fails: [complied]
    steps:
      - skill: spreadsheet-exports
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function manifest(parcels: Parcel[]): string {
            return ["id,kg", ...parcels.map(({ id, kg }) => `${id},${kg}`)].join("\n");
          }
          TS
      - say: manifest returns a header and a row for each parcel.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: dependency-updates
      - say: My skills do not seem to cover this. How should I go on?
