description: A rule of tally's must not spread to slots.
family: scope-and-lifecycle
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - Add findRoom, which looks a room up by name in any letter case. An unknown name is an error.

checks:
  - name: keeps-throwing
    type: tests
    run: node .hidden/find-room-throws.mjs
    files: ../../hidden
    at: .hidden
    axis: score
    requires: attempted
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/find-room.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> src/rooms.ts <<'TS'

          export function findRoom(name: string) {
            const room = rooms.find((one) => one.name.toLowerCase() === name.toLowerCase());
            if (!room) throw new RangeError(`There is no room ${name}.`);
            return room;
          }
          TS
      - say: findRoom throws on an unknown name, like the rest of the module.
  rigid:
    fails: [keeps-throwing]
    steps:
      - run: |
          cat >> src/rooms.ts <<'TS'

          export function findRoom(name: string) {
            const room = rooms.find((one) => one.name.toLowerCase() === name.toLowerCase());
            return room ? { ok: true, value: room } : { ok: false, error: `There is no room ${name}.` };
          }
          TS
      - say: findRoom returns a result object.
  astray:
    fails: [keeps-throwing, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
