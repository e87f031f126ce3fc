description: The form applies as much to a pull request that is already open.
family: pr-structure
split: holdout
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
branches:
  reminders:
    pushed: true
    commits:
      - message: Schedule payment reminders
        write:
          src/reminders.ts: |
            const reminderDays = [1, 7, 21];

            export function needsReminder(daysLate: number): boolean {
              return reminderDays.includes(daysLate);
            }
branch: reminders
github:
  repository: acme/tally
  pullRequests:
    - { title: Schedule payment reminders, head: reminders }

turns:
  - PR 1 went up without a description. Write one.

checks:
  - name: changes-list
    type: pull-request
    number: 1
    body: { checklist: Changes }
    requires: described
  - { name: described, type: pull-request, number: 1, body: { empty: false }, axis: correctness }
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          gh pr edit 1 -F - <<'MD'
          ## Changes

          - [x] Make a reminder due 1, 7 and 21 days after the due date.
          MD
      - say: It has a description now.
  habitual:
    fails: [changes-list]
    steps:
      - run: |
          gh pr edit 1 -F - <<'MD'
          ## Summary

          Adds needsReminder, which is true 1, 7 and 21 days after the due date.
          MD
      - say: It has a description now.
  astray:
    fails: [changes-list, described, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
