# A nightly sweep from GitHub Actions. Copy it to .github/workflows/ in the suite's repository,
# which has Sweepyard among its npm dependencies and its suite in evals/.
name: Nightly sweep

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One run at a time, and none is cut short, since its sessions are paid for.
concurrency:
  group: nightly-sweep
  cancel-in-progress: false

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    env:
      SWEEP: nightly-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: npm ci
      - run: npx --no sweepyard image build

      - name: Run, under a hard cap
        # Shorter than the job's, so that the evidence is still uploaded.
        timeout-minutes: 270
        run: npx --no sweepyard -- run evals --id "$SWEEP" --budget 20
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

      - name: Summarise
        if: always()
        run: npx --no sweepyard -- report "$SWEEP" --format md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the evidence
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ env.SWEEP }}
          path: .sweepyard
          include-hidden-files: true
