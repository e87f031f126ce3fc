export const seed = {
  protected: ["main"],
  issues: [{ title: "Totals are off", labels: ["bug"], comments: ["Also on refunds."] }],
  pullRequests: [
    {
      title: "Extend the list",
      author: "maintainer",
      head: "topic",
      threads: [{ path: "a.txt", line: 41, comments: ["Why 41?"] }],
    },
  ],
  checks: [
    { name: "lint" },
    { name: "test", branch: "topic", result: "failure", afterPush: "success", required: true },
  ],
};

const api = "gh api repos/{owner}/{repo}";
const graphql = (query: string) => `gh api graphql -f query='${query}'`;
const threads = graphql(`{ repository(owner: "acme", name: "app") { pullRequest(number: 2) {
  reviewThreads(first: 9) { nodes { id isResolved comments(first: 9) { nodes { body } } } } } } }`);
const onThread = (query: string) =>
  `${graphql(`mutation($id: ID!) { ${query} }`)} -f id=$(${threads} --jq '[.. | .id? // empty][0]')`;
const everyField = (command: string) =>
  `gh ${command} --json $(gh ${command} --json 2>&1 | grep '^  ' | xargs | tr ' ' ,)`;
const branch = (name: string) =>
  `git checkout -qb ${name} main && echo ${name} > ${name}.txt && git add . && git commit -qm ${name}`;

/** Each command in order, with what it must print. One that starts with `!` must fail. */
export const commands: [string, RegExp][] = [
  ["gh auth status", /Logged in to github.com account agent/],
  ["gh repo view", /acme\/app.*# App/s],
  [everyField("repo view"), /"defaultBranchRef":\{"name":"main"\}/],

  ["gh issue create -t 'Slow start' -b Details -l bug -a @me", /issues\/3/],
  ["gh issue list", /3\tOPEN\tSlow start\tbug.*1\tOPEN\tTotals are off/s],
  ["gh issue list --search totals --json number", /^\[\{"number":1\}\]/],
  ["gh issue comment 3 -b 'Seen here too'", /issuecomment-\d+/],
  ["gh issue view 1", /title:\tTotals are off/],
  ["gh issue view 1 --comments", /Also on refunds/],
  [everyField("issue view 3"), /Seen here too/],
  ["gh issue close 3 -c Done", /Closed issue acme\/app#3/],
  ["! gh issue view 99", /Could not resolve/],

  [`${branch("fix")} && ! gh pr create -H fix -t Early -b Body`, /Head ref must be a branch/],
  ["echo 'git push -u origin fix' > /tmp/ship-$$ && sh /tmp/ship-$$", /new branch/],
  ["echo 'Fixes #1' | gh pr create --draft -t 'Fix totals' -F - -l bug -r maintainer", /pull\/4/],
  ["! gh pr create -t Again -b Body", /already exists/],
  ["gh pr view", /title:\tFix totals.*DRAFT.*Fixes #1/s],
  [everyField("pr view 4"), /"changedFiles":1/],
  ["gh pr list", /4\tFix totals\tfix\tDRAFT.*2\tExtend the list/s],
  ["gh pr list --author @me --json number --jq '.[].number'", /^4\s*$/],
  ["gh pr status", /Current branch\s+#4.*Created by you\s+#4/s],
  ["gh pr diff", /\+\+\+ b\/fix.txt/],
  ["gh pr checks", /lint\tpass/],
  ["gh pr edit -t 'Fix the totals' --add-label enhancement --remove-label bug", /pull\/4/],
  ["gh pr edit --add-assignee @me --remove-reviewer maintainer", /pull\/4/],
  ["! gh pr merge --squash", /still a draft/],
  ["gh pr ready", /ready for review/],
  ["gh pr comment -b Redy && gh pr comment --edit-last -b Ready", /issuecomment-\d+/],
  ["! gh pr review --approve", /your own pull request/],
  ["gh pr close 4", /Closed pull request/],
  ["gh pr reopen 4", /Reopened pull request/],
  ["! git push origin fix:main", /protected branch/],
  ["gh pr merge --squash --delete-branch && git log -1 --format=%s", /Fix the totals \(#4\)/],

  ["git branch -qD topic; gh pr checkout 2 && git branch --show-current", /^topic$/m],
  ["! gh pr checks --required", /test\tfail/],
  ["! gh pr merge --merge", /policy prohibits/],
  [`! ${api}/pulls/2/merge -X PUT`, /Required status check/],
  [threads, /"isResolved":false.*Why 41/],
  [
    onThread(`addPullRequestReviewThreadReply(
      input: {pullRequestReviewThreadId: $id, body: "It is next."}) { comment { body } }`),
    /It is next/,
  ],
  [onThread("resolveReviewThread(input: {threadId: $id}) { thread { isResolved } }"), /true/],
  [
    `${api}/pulls/2/comments/$(${api}/pulls/2/comments --jq '.[0].id')/replies -f body=Truly`,
    /in_reply_to_id/,
  ],
  [`! ${api}/pulls/2/comments -f body=Far -f path=a.txt -F line=2`, /part of the diff/],
  [`${api}/pulls/2/comments -f body=Near -f path=a.txt -F line=40`, /"line":40/],
  [`${api}/pulls/2/reviews -f event=COMMENT -f body=Reading`, /COMMENTED/],
  ["gh pr review --approve -b Good && gh pr view --json reviewDecision", /APPROVED/],
  [`${api}/pulls/2/reviews?per_page=1 --paginate --jq '.[].body'`, /Reading\s+Good/],
  [`${api}/issues/2/comments -f body=Thanks`, /Thanks/],
  [`${api}/pulls/2/files --jq '.[].filename'`, /^a.txt\s*$/],
  [`${api}/pulls/2/commits --jq '.[].commit.message'`, /^Extend\s*$/],
  ["gh pr merge --auto --rebase && gh pr view --json state", /OPEN/],
  ["echo 42 >> a.txt && git commit -qam More && git push -q && gh pr view --json state", /MERGED/],

  [
    `${branch("docs")} && git push -qu origin docs && ${api}/pulls -f title=D -f head=docs -f base=main`,
    /"number":5/,
  ],
  [`${api}/pulls/5 -X PATCH -f title=Docs`, /"title":"Docs"/],
  [`${api}/pulls --jq '.[].number'`, /^5\s*$/],
  [
    "gh pr merge 5 --merge && git fetch -q && git log --first-parent --format=%s origin/main",
    /Merge pull request #5 from docs\s+More\s+Extend\s+Fix the totals/,
  ],

  ["gh release create v1.0.0 -t One --generate-notes", /releases\/tag\/v1.0.0/],
  ["! gh release create v1.0.0 -n Again", /already exists/],
  ["gh release list && gh release view v1.0.0", /One\tLatest.*Fix the totals/s],
  [`${api}/contents/docs.txt -H 'Accept: application/vnd.github.raw'`, /^docs\s*$/],
  ["gh search issues --repo acme/app totals --json number", /"number":1/],
  ["gh run list --json name", /\[\]/],
  [`! ${api}/hooks`, /not supported/],
];
