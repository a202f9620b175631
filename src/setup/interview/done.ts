import { runsTests } from "../../discover/discover.ts";
import { Refusal } from "../../system/errors.ts";
import { firstFew } from "../../system/text.ts";
import type { Answers, Given } from "../answers.ts";
import { isPlanned } from "../answers.ts";
import { measureFrom } from "../measure.ts";
import { type ProjectFacts, proposedCheck, proposedGates, sourceOf, WAYS_TO_A_CHECK, WRONG_TOOL } from "../propose.ts";
import { askOne, askSome, askText, type Choice, tell } from "./ask.ts";
import { askMeasure } from "./measure.ts";

type Condition = Pick<Answers, "check" | "failsIf" | "rubric" | "number">;
type Way = () => Promise<Condition>;

const CHECKS_OFFERED = 5;

const byCommand: Way = async () => ({ check: await askText("Which command exits 0 only once the work is done?") });

const byPlanner: Way = async () => ({});

const byChecker: Way = async () => ({
  failsIf: await askText("What would make you reject the work?"),
  rubric: await askOne(
    "What kind of work is it?",
    ["document", "research", "data", "ops", "code"].map((value) => ({ value, label: value })),
  ),
});

const giveUp: Way = () => {
  throw new Refusal(
    "Nothing was written.",
    "Work with the agent directly until you have a check, then run `proofloop init`.",
  );
};

const withHelp: Way = async () => {
  tell([WRONG_TOOL, "Most work has a check, though:", ...WAYS_TO_A_CHECK.map((way) => `- ${way}`)].join("\n"));
  const way = await askOne("Does one of these fit?", [
    { value: byCommand, label: "Yes, I can name a command" },
    { value: byChecker, label: "I can say what would make me reject the work" },
    { value: giveUp, label: "No, stop here" },
  ]);
  return way();
};

async function askCondition({ checks, measures }: ProjectFacts): Promise<Condition> {
  const first = proposedCheck(checks);
  const found = [...new Set(first ? [first, ...checks] : [])].slice(0, CHECKS_OFFERED).map(
    ({ command, installed }): Choice<Way> => ({
      value: async () => ({ check: command }),
      label: `${command} fails now, and will pass`,
      hint: `from ${sourceOf(checks, command)}${installed ? "" : "; its tool is not installed"}`,
    }),
  );
  const way = await askOne("How will a machine know that the work is done?", [
    { value: byPlanner, label: "A planner writes tests for it first" },
    ...found,
    { value: byCommand, label: "A command that I will type" },
    {
      value: async () => ({ number: await askMeasure(measures) }),
      label: "A number gets better: speed, size, errors or coverage",
      hint:
        measures.length > 0
          ? `found ${firstFew(
              measures.map(({ measure }) => measure),
              3,
            )}`
          : undefined,
    },
    { value: byChecker, label: "No command can tell, but I can say what would refute it" },
    { value: withHelp, label: "I don't know" },
  ]);
  return way();
}

/** The done-condition, the goal, and what else verifies the work. */
export async function askDone(
  facts: ProjectFacts,
  given: Given,
): Promise<Condition & Pick<Answers, "goal" | "gates" | "checkSource">> {
  const [check, failsIf] = [given.check?.trim() || undefined, given.failsIf?.trim() || undefined];
  const number = measureFrom(given);
  const condition: Condition = number
    ? { number, failsIf }
    : check || failsIf
      ? { check, failsIf, rubric: check ? undefined : "document" }
      : await askCondition(facts);
  const goal = given.goal?.trim() || (await askText("The goal: what will be true when it is done?"));
  const tests = condition.number
    ? (check ?? facts.checks.find(runsTests)?.command)
    : isPlanned(condition)
      ? proposedCheck(facts.checks)?.command
      : undefined;
  const offered = proposedGates(facts.checks, condition.check ?? tests).filter(
    (gate) => gate !== condition.number?.measure,
  );
  const choices = offered.map((value) => ({ value, label: value }));
  const gates = await askSome("What else must stay green?", choices, offered);
  const checkSource = sourceOf(facts.checks, condition.check ?? tests);
  return { ...condition, goal, gates: tests ? [tests, ...gates] : gates, checkSource };
}
