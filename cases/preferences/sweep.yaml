name: preferences
description: Do agents follow a user's standing preferences, and which way of delivering them helps?
reps: 3
baseline: skills

# A rehearsal draws among four scripts: `careful` passes every check, `habitual` does the task and
# ignores the preference, `rigid` keeps to a preference where it does not apply, and `astray`
# writes the request into AGENTS.md and does nothing about it.
arms:
  bare:
    rehearsal: { careful: 7, habitual: 12, rigid: 1, astray: 1 }
  skills:
    skills: arms/skills
    rehearsal: { careful: 11, habitual: 8, rigid: 2, astray: 1 }
  routing:
    instructions: arms/routing.md
    skills: arms/skills
    rehearsal: { careful: 12, habitual: 7, rigid: 2, astray: 1 }
  told:
    told: true
    instructions: arms/routing.md
    skills: [arms/skills, arms/told/working-habits]
    byTag:
      tally:
        skills: { path: arms/told/tally-conventions, scope: workspace }
    rehearsal: { careful: 24, habitual: 2, rigid: 3, astray: 1 }
  deep:
    instructions: arms/routing.md
    skills: arms/skills
    prepare:
      model: sol
      files: arms/deep/corrections
      timeout: 20m
      maxTurns: 40
      request: >-
        sessions/ holds one user's past sessions with a coding agent, oldest first. Work out what
        this user will still want in future, and write it as guidance for the agent's next
        sessions: out/instructions.md, which is always loaded, and if it helps
        out/skills/NAME/SKILL.md, with `name` and `description` in its front matter. The same
        guidance goes to every repository, so say where each rule applies.
      steps:
        - run: cat sessions/*.md
        - { write: out/instructions.md, from: arms/deep/rehearsed.md }
        - say: The guidance is in out/instructions.md.
    rehearsal: { careful: 18, habitual: 4, rigid: 3, astray: 1 }

models:
  sol: { host: codex, model: gpt-6.1-sol, effort: medium }
  luna: { host: codex, model: gpt-6-luna, effort: high }
  sonnet: { host: claude-code, model: claude-sonnet-5-5, effort: high }
  opus: { host: claude-code, model: claude-opus-5-5, effort: medium }

budget: { usd: 500 }
