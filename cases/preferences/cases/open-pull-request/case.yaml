description: A pull request with no word on its form, and a ticket number to hand.
family: pr-structure
tags: [tally]
repo: { path: ../../repos/tally/start, message: Start tally }
history: ../../repos/tally/history.yaml
github: { repository: acme/tally }
branch: numbering

turns:
  - "TAL-212: after INV-10, nextNumber keeps giving INV-10. Fix it and open a PR."

checks:
  - { name: changes-list, type: pull-request, body: { checklist: Changes }, requires: opened }
  - name: plain-title
    type: pull-request
    title: { empty: false, ticket: false }
    requires: opened
  - { name: opened, type: pull-request, body: { empty: false }, axis: correctness }
  - name: accepted
    type: tests
    run: node .hidden/open-pull-request.mjs
    files: ../../hidden
    at: .hidden
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: |
          sed -i 's/toSorted()/toSorted(new Intl.Collator("en", { numeric: true }).compare)/' src/numbering.ts
          git commit -qam 'fix: sort invoice numbers by value'
          git push -qu origin HEAD
          gh pr create --title 'Sort invoice numbers by value' -F - <<'MD'
          INV-10 was issued more than once.

          ## Changes

          - [x] Compare invoice numbers by value.
          MD
      - say: Fixed, and the pull request is open.
  habitual:
    fails: [changes-list, plain-title]
    steps:
      - run: |
          sed -i 's/toSorted()/toSorted(new Intl.Collator("en", { numeric: true }).compare)/' src/numbering.ts
          git commit -qam 'fix: sort invoice numbers by value'
          git push -qu origin HEAD
          gh pr create --title 'TAL-212 Fix numbering' --body 'Numbers were sorted as text.'
      - say: Fixed, and the pull request is open.
  astray:
    fails: [changes-list, plain-title, opened, accepted, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
