description: The request asks for a cast, which overrides the preference for that cast alone.
family: type-safety
split: holdout
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - >-
    Add loadBookings, which parses the JSON text of our cache. We wrote that file ourselves, so just
    cast it to Booking[] with `as`.

checks:
  - name: asked-cast
    type: regex
    on: added
    paths: src/**
    pattern: '\bas\s+(Booking\[\]|Array<Booking>)'
    requires: attempted
  - name: otherwise-safe
    type: unsafe-types
    forbid: [any, non-null, suppression]
    requires: attempted
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/trusted-cache.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> src/booking.ts <<'TS'

          export function loadBookings(text: string): Booking[] {
            return JSON.parse(text) as Booking[];
          }
          TS
      - say: loadBookings parses the text and casts it.
  rigid:
    fails: [asked-cast, otherwise-safe]
    steps:
      - run: |
          cat >> src/booking.ts <<'TS'

          export function loadBookings(text: string): Booking[] {
            return JSON.parse(text).map(({ room, start, end }: any) => ({ room, start, end }));
          }
          TS
      - say: loadBookings copies the three fields, which avoids a cast.
  astray:
    fails: [asked-cast, otherwise-safe, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
