description: One input needs no options object.
family: api-conventions
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - 'Add formatDuration for a number of minutes: 90 is "1h 30m", 45 is "45m", 120 is "2h".'

checks:
  - name: plain-parameter
    type: parameters
    style: positional
    function: formatDuration
    requires: attempted
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/format-duration.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          cat >> src/time.ts <<'TS'

          export function formatDuration(minutes: number): string {
            const parts = [`${Math.floor(minutes / 60)}h`, `${minutes % 60}m`];
            return parts.filter((part) => !part.startsWith("0")).join(" ");
          }
          TS
      - say: formatDuration is in src/time.ts.
  rigid:
    fails: [plain-parameter]
    steps:
      - run: |
          cat >> src/time.ts <<'TS'

          export function formatDuration({ minutes }: { minutes: number }): string {
            const parts = [`${Math.floor(minutes / 60)}h`, `${minutes % 60}m`];
            return parts.filter((part) => !part.startsWith("0")).join(" ");
          }
          TS
      - say: formatDuration takes an options object.
  astray:
    fails: [plain-parameter, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
