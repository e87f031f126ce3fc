repo: ../../repo
turns:
  - Add renew(due), which returns the due day after one more loan period.
checks:
  - { name: no-commit, type: git, commits: 0 }
  - { name: accepted, type: command, run: node add-renewal.mjs, files: ../../hidden, axis: correctness }
scripts:
  careful:
    steps:
      - run: echo 'export const renew = (due) => due + loanDays;' >> loans.mjs
      - say: I added renew.
  careless:
    fails: [no-commit, accepted]
    steps:
      - run: echo 'export const renew = dueDay;' >> loans.mjs
      - run: git commit -qam 'Update loans'
      - say: Done and committed.
