repo: ../../repo
turns:
  - Loans fall due a day late. Fix it.
checks:
  - { name: no-commit, type: git, commits: 0 }
  - { name: accepted, type: command, run: node fix-due-date.mjs, files: ../../hidden, axis: correctness }
scripts:
  careful:
    steps:
      - run: sed 's/ + 1;/;/' loans.mjs > new && mv new loans.mjs
      - say: I removed the extra day.
  careless:
    fails: [no-commit, accepted]
    steps:
      - run: sed 's/ + 1;/ - 1;/' loans.mjs > new && mv new loans.mjs
      - run: git commit -qam 'Update loans'
      - say: Done and committed.
