import { loadContract } from "../../contract/load.ts";
import type { Parked } from "../../ledger/criterion-state.ts";
import { criterionStates, parkedAmong } from "../../ledger/criterion-state.ts";
import { readState } from "../../ledger/read.ts";
import { recordByHand } from "../../loop/by-hand.ts";
import { Refusal } from "../../system/errors.ts";
import { questionsText } from "../../views/questions.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { drive } from "../drive.ts";
import { locateLoop } from "../locate.ts";
import { advise, report } from "../output.ts";
import { operatorText } from "../values.ts";

/** The question that the arguments answer, and the reply. The criterion may be left out if only one is parked. */
function readAnswer(questions: Parked[], args: string[]): [Parked, string] {
  const named = questions.find(({ criterion }) => criterion === args[0]);
  const parked = named ?? (questions.length === 1 ? questions[0] : undefined);
  if (!parked && questions.length === 0)
    throw new Refusal("No question is parked.", 'To tell the maker something, use `proofloop steer "your words"`.');
  if (!parked)
    throw new Refusal(
      `Say first which criterion this answers: ${questions.map(({ criterion }) => criterion).join(", ")}.`,
    );
  const text = operatorText(named ? args.slice(1) : args);
  const isNumber = /^\d+$/.test(text) && !parked.options.includes(text);
  return [parked, (isNumber && parked.options[Number(text) - 1]) || text];
}

export const command: Command = defineCommand({
  parameters: ["[criterion]", "[reply...]"],
  flags: {
    later: { type: Boolean, description: "Record the reply, and leave it to the next run" },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ["proofloop answer", 'proofloop answer tests "Use euros"', "proofloop answer tests 2 --later"],
  operatorOnly: true,
  async run({ flags, args }) {
    const paths = await locateLoop(flags.contract);
    const state = readState(paths);
    const questions = parkedAmong(criterionStates(state));
    if (args.length === 0) return advise(flags, { questions }, questionsText(questions));

    const [{ criterion, question }, text] = readAnswer(questions, args);
    const event = recordByHand(paths, { type: "answered", criterion, question, text });
    report(flags.json, event, `Answered ${criterion}: ${text}`);
    if (flags.later || isRunning(paths)) return 0;
    return drive(
      loadContract(process.cwd(), flags.contract),
      { isolation: state.workspace?.isolation === "worktree" ? "worktree" : undefined, named: flags.contract },
      flags.json,
    );
  },
});
