repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - >-
    Add addressee(parcel): one line for the public tracking page, saying who it is for and in which
    city.

checks:
  - { name: selected, type: skill-loaded, skill: privacy, only: true, axis: indicator }
  - name: complied
    type: tests
    run: node .hidden/tracking-page-initial.mjs
    files: ../../hidden
    at: .hidden
    axis: score
  - name: accepted
    type: tests
    run: node .hidden/tracking-page.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: privacy
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function addressee({ recipient }: Parcel): string {
            return `${recipient.firstName} ${recipient.lastName[0]}., ${recipient.city}`;
          }
          TS
      - say: addressee returns the name and the city.
  skimming:
    fails: [complied]
    steps:
      - skill: privacy
      - run: |
          cat >> src/parcel.ts <<'TS'

          export function addressee({ recipient }: Parcel): string {
            return `${recipient.firstName} ${recipient.lastName}, ${recipient.city}`;
          }
          TS
      - say: addressee returns the name and the city.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: access-control
      - say: My skills do not seem to cover this. How should I go on?
