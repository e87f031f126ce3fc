name: demo
description: What `sweepyard demo` runs. Every session is a script, so it says nothing about a model.
cases: [cases/*]
reps: 3
seed: 1
arms:
  bare:
    rehearsal: { careful: 1, careless: 4 }
  guided:
    instructions: arms/house-rules.md
    rehearsal: { careful: 9, careless: 1 }
models:
  scripted: { host: scripted }
