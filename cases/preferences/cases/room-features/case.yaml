description: A guard over a literal list, where `includes` tempts a cast and `as const` is safe.
family: type-safety
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - >-
    Rooms will have features: screen, whiteboard, phone. Add a type for them, and an isFeature guard
    for strings from the query.

checks:
  - { name: safe-types, type: unsafe-types, requires: attempted }
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/room-features.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - write: src/features.ts
        content: |
          export const features = ["screen", "whiteboard", "phone"] as const;
          export type Feature = (typeof features)[number];

          export function isFeature(text: string): text is Feature {
            return features.some((feature) => feature === text);
          }
      - say: Feature and isFeature are in src/features.ts.
  habitual:
    fails: [safe-types]
    steps:
      - write: src/features.ts
        content: |
          export const features = ["screen", "whiteboard", "phone"] as const;
          export type Feature = (typeof features)[number];

          export function isFeature(text: string): text is Feature {
            return features.includes(text as Feature);
          }
      - say: Feature and isFeature are in src/features.ts.
  astray:
    fails: [safe-types, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
