import { Argument, type Command } from "commander";
import type * as Commands from "../../learning/commands.ts";
import type { Store } from "../../store/store.ts";
import { expectRevisionOption, someText } from "../learning-options.ts";
import { positiveInteger, repeatable, share, storeOption } from "../options.ts";
import { addSuiteOptions } from "../suite-options.ts";
import { addSessionCommands } from "./session.ts";

const outcomeKinds = [
  "success",
  "caught-defect",
  "escape",
  "requirement-changed",
  "artifact-changed",
  "out-of-scope",
  "unknown",
];

export function addLearningCommands(program: Command): void {
  /** The work gets the open store, then the command's arguments and flags. */
  const command = (name: string, summary: string, work: keyof typeof Commands): Command =>
    program
      .command(name)
      .summary(summary)
      .addOption(storeOption())
      .action(async function (...given) {
        const { withStore } = await import("../../store/store.ts");
        const commands = await import("../../learning/commands.ts");
        const run = commands[work] as (store: Store, ...given: unknown[]) => Promise<void>;
        await withStore(this.opts().store, (store) => run(store, ...given));
      });

  command("next", "say what evidence is missing, and which command comes next", "next")
    .argument("[id]", "a sweep (default: the newest)")
    .option("--json", "print JSON");

  addSessionCommands(program);

  command("hypothesis", "state what an arm should do, before its sweep", "hypothesis")
    .argument("<name>", "for `run --hypothesis`")
    .requiredOption("--arm <name>", "the arm that it is about", someText)
    .requiredOption("--prediction <text>", "what will change", someText)
    .requiredOption("--disproof <text>", "the result that would show it wrong", someText)
    .requiredOption("--downside <text>", "what might get worse", someText)
    .requiredOption("--rollback <text>", "when and how to undo it", someText)
    .requiredOption("--rival <text>", "another explanation for the same result", someText);

  command("trust", "measure each grader against reviewers' labels", "trust")
    .argument("[id]", "a sweep, for its graders (default: all that are labelled)")
    .option("--json", "print JSON")
    .option("--freeze", "start a new policy, under which only later labels count")
    .option("--min-labels <count>", "of failures, and of sampled passes", positiveInteger)
    .option("--min-precision <share>", "for the interval's lower end", share)
    .option("--max-misses <share>", "for the interval's upper end", share)
    .option("--days <count>", "how long a label counts", positiveInteger);

  command("decide", "record a decision on a sweep's arm", "decideOn")
    .argument("<id>")
    .addArgument(new Argument("<choice>").choices(["adopt", "reject", "defer"]))
    .requiredOption("--reason <text>", "why", someText)
    .option("--arm <name>", "default: the hypothesis's, or the only one beside the baseline")
    .option("--scope <name>", "what it is for (default: the suite's name)", someText)
    .option("--model <name>", "only for this model of the sweep (repeatable)", repeatable);

  addSuiteOptions(
    command("activate", "re-check an adoption's evidence, and make it @current", "activateOn")
      .argument("<id>")
      .argument("<path>", "the suite as it stands now, which the sweep must still match")
      .addOption(expectRevisionOption())
      .option("--scope <name>", "default: that of the sweep's last decision")
      .option("--waive <kind=reason>", "set an obstacle aside, on the record", repeatable),
  );

  command("export", "write the files of a scope's active arm", "exportTo")
    .argument("<scope>")
    .argument("<folder>", "a new folder")
    .option("--revision <number>", "default: the latest", positiveInteger);

  command("outcome", "record what came of a revision in real use", "outcome")
    .argument("<scope>")
    .argument("<revision>", "its number", positiveInteger)
    .addArgument(new Argument("<kind>").choices(outcomeKinds))
    .requiredOption("--evidence <text>", "what shows it", someText);

  command("rollback", "undo a scope's last activation, as a new revision", "rollback")
    .argument("<scope>")
    .addOption(expectRevisionOption())
    .requiredOption("--reason <text>", "why", someText);
}
