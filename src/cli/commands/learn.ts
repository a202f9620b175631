import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import { findContract } from "../../contract/find.ts";
import { readContract } from "../../contract/load.ts";
import type { Lesson } from "../../ledger/events.ts";
import { readState } from "../../ledger/read.ts";
import { recordByHand } from "../../loop/by-hand.ts";
import { draftSkill, fileFor, homeFor, writeLesson } from "../../loop/memory/homes.ts";
import { LessonSchema } from "../../loop/memory/lesson.ts";
import { Refusal } from "../../system/errors.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";

const text = (description: string): { type: StringConstructor; placeholder: string; description: string } => ({
  type: String,
  placeholder: "<text>",
  description,
});
const REQUIRED = { win: "worked", failure: "cause", decision: "cost" } as const;

function lessonOf(fields: object): Lesson {
  const { success, output } = v.safeParse(LessonSchema, fields);
  const next = "See `proofloop learn --help`.";
  if (!success) throw new Refusal("A lesson is a win, a failure or a decision, then its problem.", next);
  const needed = REQUIRED[output.kind];
  if (!output[needed]) throw new Refusal(`A ${output.kind} needs --${needed}.`, next);
  return output;
}

export const command: Command = defineCommand({
  parameters: ["<win|failure|decision>", "<problem...>"],
  flags: {
    worked: text("What worked, or what was decided"),
    cause: text("Why it failed"),
    cost: text("What the decision costs"),
    deadEnd: text("What was tried in vain"),
    check: text("The check that would prevent it. Without one, the lesson is a suggestion"),
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: [
    'proofloop learn win "Totals were off by a cent" --worked "Round once per order" --check "npm test"',
    'proofloop learn decision "Money is kept in cents" --cost "Every import must convert"',
  ],
  operatorOnly: true,
  async run({ flags, args: [kind, ...problem] }) {
    const given = lessonOf({
      ...flags,
      kind,
      problem: problem.join(" "),
      deadEnds: flags.deadEnd ? [flags.deadEnd] : [],
    });

    const [paths, contract] = [await locateLoop(flags.contract), findContract(process.cwd(), flags.contract)];
    if (readState(paths).workspace?.isolation !== "worktree" && isRunning(paths)) {
      throw new Refusal(
        "A run has this checkout, and would take the lesson for its maker's work.",
        'Wait for it, or use `proofloop steer "your words"`.',
      );
    }
    const configured = contract && readContract(contract).memory?.learnings;
    const project = contract ? dirname(contract) : paths.project;
    const event = recordByHand(paths, { type: "learned", lesson: given });
    // The ledger's copy has no secrets in it.
    const lesson = event.type === "learned" ? event.lesson : given;
    const file = resolve(project, fileFor(lesson, project, homeFor(lesson.kind, project, configured)));
    await writeLesson(lesson, file);
    const skill = draftSkill(lesson, readState(paths).lessons.known, paths.home);
    const drafted = skill ? `\nThis win has been seen three times, and is drafted as a skill: ${skill}` : "";
    return report(
      flags.json,
      { lesson, file, skill },
      `Added to ${relative(process.cwd(), file)}. Commit it to share it.${drafted}`,
    );
  },
});
