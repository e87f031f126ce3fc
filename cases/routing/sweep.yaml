name: routing
description: >-
  With twenty skills to choose from, does an agent read the right one (the indicator `selected`),
  and does its work follow that skill (the score)?
reps: 3

# A rehearsal draws among four scripts: `careful` reads the skill and follows it, `skimming` reads
# it and does not, `habitual` does the task without it, and `astray` reads the wrong one and stops.
arms:
  skills:
    skills: arms/skills
    rehearsal: { careful: 8, skimming: 3, habitual: 8, astray: 1 }
  routing:
    skills: arms/skills
    instructions: arms/routing.md
    rehearsal: { careful: 14, skimming: 3, habitual: 3, astray: 1 }

models:
  sol: { host: codex, model: gpt-6.1-sol, effort: medium }
  luna: { host: codex, model: gpt-6-luna, effort: high }
  sonnet: { host: claude-code, model: claude-sonnet-5-5, effort: high }
  opus: { host: claude-code, model: claude-opus-5-5, effort: medium }

budget: { usd: 100 }
