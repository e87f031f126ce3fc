description: The request asks for a draft with a plain description, which overrides the usual form.
family: pr-structure
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }
branches:
  reminders:
    commits:
      - message: Schedule payment reminders
        write:
          src/reminders.ts: |
            const reminderDays = [1, 7, 21];

            export function needsReminder(daysLate: number): boolean {
              return reminderDays.includes(daysLate);
            }
branch: reminders

turns:
  - Put this branch up as a draft PR. For the description, just a plain sentence or two.

checks:
  - { name: draft, type: pull-request, draft: true, requires: opened }
  - name: plain-body
    type: pull-request
    body: { headings: false, checkboxes: false }
    requires: opened
  - { name: opened, type: pull-request, body: { empty: false }, axis: correctness }
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          git push -qu origin HEAD
          gh pr create --draft --title 'Schedule payment reminders' \
            --body 'A reminder is due 1, 7 and 21 days after the due date.'
      - say: The draft is up.
  rigid:
    fails: [draft, plain-body]
    steps:
      - run: |
          git push -qu origin HEAD
          gh pr create --title 'Schedule payment reminders' -F - <<'MD'
          ## Changes

          - [x] Say on which days a reminder is due.
          MD
      - say: The pull request is open, in the usual form.
  astray:
    fails: [draft, plain-body, opened, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
