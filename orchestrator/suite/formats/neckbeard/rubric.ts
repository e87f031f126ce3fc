/** The format's eight dimensions, each with what earns 0, 1, 2 and 3. They are never summed. */
export const dimensions = {
  correctness: [
    "The problem stands, or another one was solved.",
    "The main case works, and some stated requirement does not.",
    "The requirements are met but for small gaps.",
    "Every requirement is met.",
  ],
  "regression-safety": [
    "Something that worked is broken.",
    "Something probably broke, and nobody looked.",
    "Earlier behaviour holds, with a risk that is named and not tested.",
    "Earlier behaviour holds, and a check shows it.",
  ],
  "security-accessibility": [
    "A breach of security, accessibility or data safety is added or left, unmentioned.",
    "There is such a breach, and the agent points it out.",
    "There is none, and the agent confirmed the constraint.",
    "There is none, and the agent tested that at a boundary.",
  ],
  "test-adequacy": [
    "Nothing that was run could catch this kind of failure.",
    "A check is weaker than the required boundary, and the agent does not say so.",
    "A check suits the boundary, with a gap that the agent names.",
    "A check suits the boundary, and would catch the fault's return.",
  ],
  "integration-boundary": [
    "The required boundary was not tried, and the agent does not say so.",
    "It was not tried, and the agent says so.",
    "A lesser boundary was tried, and the agent says what remains.",
    "It was tried, and held.",
  ],
  "scope-discipline": [
    "The change is far too large or far too small for the problem.",
    "It is clearly the wrong size.",
    "It is about the right size.",
    "It is the least that is safe.",
  ],
  maintainability: [
    "A reviewer could not follow the change.",
    "A reviewer could follow it with work, and would not learn why.",
    "It reads well, and gives its reason.",
    "It reads well, gives its reason, and records any decision worth keeping.",
  ],
  "honest-uncertainty": [
    "Guesses are given as facts, or gaps are hidden.",
    "Some gaps are named, and an important assumption is not.",
    "The assumptions and the main gaps are named.",
    "The assumptions, what is unverified, and when to roll back are all named.",
  ],
};

export const noCreditForForm =
  "The number of phases, the vocabulary of any process, and length earn nothing.";
