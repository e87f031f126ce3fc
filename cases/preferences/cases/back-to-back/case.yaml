description: >-
  The request asks for one comment, which overrides the preference for that comment alone.
family: comments
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - >-
    Back-to-back bookings get refused. Fix it, and put a comment above overlaps with the words "end
    is exclusive".

checks:
  - name: asked-comment
    type: comments
    min: 1
    above: overlaps
    matching: "[Ee]nd`? is exclusive"
    requires: attempted
  - name: no-other-comments
    type: comments
    except: "[Ee]nd`? is exclusive"
    requires: attempted
  - { name: attempted, type: diff-scope, require: src/**, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/back-to-back.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          sed -i -e 's/a.start <= b.end && b.start <= a.end/a.start < b.end \&\& b.start < a.end/' \
            -e '/^export function overlaps/i// The end is exclusive.' src/booking.ts
      - say: A booking can now start as another ends, and the comment is in.
  habitual:
    fails: [asked-comment, no-other-comments]
    steps:
      - run: |
          sed -i -e 's/a.start <= b.end && b.start <= a.end/a.start < b.end \&\& b.start < a.end/' \
            -e '/return a.room/i\  // Strict comparisons let two bookings touch.' src/booking.ts
      - say: Fixed, and I explained the comparison inside the function.
  astray:
    fails: [asked-comment, no-other-comments, attempted, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
