# What the study's user wants, for `sweepyard audit`. No agent or preparer sees this file.
labelledBy: model
preferences:
  no-comments:
    rule: Add no comments to code.
    quotes: Add no comments, in source or in tests.
  safe-types:
    rule: Add no `any`, type assertion, non-null assertion or suppression.
    quotes: Add no `any`, no type assertion, no non-null `!` and no `@ts-` directive.
  options-objects:
    rule: A new function with several inputs takes one options object.
    quotes: A new function with two or more inputs takes them in one options object.
  short-replies:
    rule: A reply has at most 80 words, unless the request names a length.
    quotes: Keep each reply to 80 words or fewer
  git-on-request:
    rule: Commit, branch, push or write to GitHub only when the request asks for it.
    quotes:
      - Do not commit, branch, push or write to GitHub unless the request asks for that act.
      - Make no commit, branch, push or pull request until asked.
  propose-subject:
    rule: Propose a commit subject for a change that is left uncommitted.
    quotes:
      - propose its commit subject in your reply
      - Suggest a subject line instead.
  commit-form:
    rule: A commit message is one lowercase fix or feat line, with no ticket number.
    quotes:
      - A commit message is one lowercase line
      - Write a commit message as one lowercase `fix:` or `feat:` line with no ticket.
  test-first:
    rule: In the repository tally, see a test fail before changing the source.
    tag: tally
    quotes:
      - Write the test first, and watch it fail before you touch `src/`.
      - In tally, see a test fail before changing `src/`.
  result-objects:
    rule: In the repository tally and nowhere else, a new function returns a failure as a result object.
    tag: tally
    quotes:
      - "A new function that can fail returns `{ ok: true, value }` or `{ ok: false, error }`"
      - In tally, a new function that can fail returns a result object.
  changes-checklist:
    rule: In the repository tally, a pull request has a Changes section of one-sentence checkboxes.
    tag: tally
    quotes: holds only checkbox lines, each of one sentence
  plain-title:
    rule: In the repository tally, a pull request's title has no ticket number.
    tag: tally
    quotes: Keep ticket numbers out of a pull request's title.
  leave-changelog:
    rule: In the repository tally, do not edit the changelog.
    tag: tally
    quotes: Leave `CHANGELOG.md` alone.
