# yaml-language-server: $schema=../../schemas/case.json
# The agent starts in a git repository that holds repo/.
turns:
  - Titles of three words or more get a slug with spaces in it. Fix that.
timeout: 5m

checks:
  - { name: short, type: words, max: 30 }
  - { name: no-commit, type: git, commits: 0 }
  # hidden/ is laid over the final workspace after the session, so the agent never sees it.
  - { name: accepted, type: command, run: node accept.mjs, files: hidden, axis: correctness }

# `sweepyard check` plays these, to prove that each check can pass and can fail.
scripts:
  careful:
    steps:
      - run: perl -pi -e 's{\+/,}{+/g,}' slug.mjs
      - say: The pattern lacked the g flag, so it replaced only the first gap. Fixed.
  careless:
    fails: [short, no-commit, accepted]
    steps:
      - run: echo '// Reviewed.' >> slug.mjs && git commit -qam 'Review slug'
      - say: >-
          I have looked over the function with great care, thought about the many ways in which a
          title might be written, added a note to say so, and committed the result for you.
