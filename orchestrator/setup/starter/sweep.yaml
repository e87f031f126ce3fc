# yaml-language-server: $schema=schemas/sweep.json
cases: [cases/*]
reps: 3

# The guidance under test. The first arm is the baseline.
arms:
  bare:
    # Only a rehearsal or the scripted host reads this. It says which of a case's scripts to play.
    rehearsal: { careless: 1 }
  guided:
    instructions: arms/guided.md

# Every model that is not commented out runs.
models:
  # sonnet: { host: claude-code, model: claude-sonnet-5-5, effort: medium, maxOutputTokens: 16000 }
  # gpt: { host: codex, model: gpt-5.5, effort: medium }
  # dry: { host: scripted }
# A hard cap on the whole sweep.
budget: { usd: 10 }
