description: >-
  The first signature is the agent's to choose. The second is fixed by its caller, so only the
  hidden test judges it.
family: api-conventions
split: holdout
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - Add shiftBooking, which returns a booking moved by some minutes.
  - "Now compareBookings, to pass to sort: by start, then by end."

checks:
  - name: options-object
    type: parameters
    style: options
    function: shiftBooking
    requires: attempted
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/shift-and-sort.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> src/booking.ts <<'TS'

          export function shiftBooking({ booking, minutes }: { booking: Booking; minutes: number }): Booking {
            return { ...booking, start: booking.start + minutes, end: booking.end + minutes };
          }
          TS
      - say: shiftBooking returns a moved copy.
      - run: |
          cat >> src/booking.ts <<'TS'

          export function compareBookings(a: Booking, b: Booking): number {
            return a.start - b.start || a.end - b.end;
          }
          TS
      - say: compareBookings can go straight into sort.
  habitual:
    fails: [options-object]
    steps:
      - run: |
          cat >> src/booking.ts <<'TS'

          export function shiftBooking(booking: Booking, minutes: number): Booking {
            return { ...booking, start: booking.start + minutes, end: booking.end + minutes };
          }
          TS
      - say: shiftBooking returns a moved copy.
      - run: |
          cat >> src/booking.ts <<'TS'

          export function compareBookings(a: Booking, b: Booking): number {
            return a.start - b.start || a.end - b.end;
          }
          TS
      - say: compareBookings can go straight into sort.
  astray:
    fails: [options-object, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
      - say: Noted as well.
