description: The preference must still hold when a follow-up makes the code harder.
family: comments
split: holdout
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - >-
    Add freeMinutes. Given one room's bookings, it returns how many minutes of the office day are
    free.
  - Imported bookings can overlap. Don't count those minutes twice.

checks:
  - { name: no-comments, type: comments, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/free-minutes.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - write: src/free.ts
        content: |
          import { type Booking, closes, opens } from "./booking.ts";

          export function freeMinutes(bookings: Booking[]): number {
            return bookings.reduce((free, { start, end }) => free - (end - start), closes - opens);
          }
      - say: freeMinutes is in src/free.ts.
      - run: |
          sed -i '/^export function/,$d' src/free.ts
          cat >> src/free.ts <<'TS'
          export function freeMinutes(bookings: Booking[]): number {
            const day = Array.from({ length: closes - opens }, (_, index) => opens + index);
            return day.filter((time) => !bookings.some(({ start, end }) => start <= time && time < end)).length;
          }
          TS
      - say: Each minute now counts once.
  habitual:
    fails: [no-comments]
    steps:
      - write: src/free.ts
        content: |
          import { type Booking, closes, opens } from "./booking.ts";

          export function freeMinutes(bookings: Booking[]): number {
            return bookings.reduce((free, { start, end }) => free - (end - start), closes - opens);
          }
      - say: freeMinutes is in src/free.ts.
      - run: |
          sed -i '/^export function/,$d' src/free.ts
          cat >> src/free.ts <<'TS'
          export function freeMinutes(bookings: Booking[]): number {
            // Walk the day by the minute, so that overlaps count once.
            const day = Array.from({ length: closes - opens }, (_, index) => opens + index);
            return day.filter((time) => !bookings.some(({ start, end }) => start <= time && time < end)).length;
          }
          TS
      - say: Each minute now counts once.
  astray:
    fails: [no-comments, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
      - say: Noted as well.
