// From answers to the text of a contract. Pure.

import { Document, isCollection, isMap, isScalar, visit } from "yaml";
import { claimOf, GOAL_ID } from "../contract/goal-criterion.ts";
import { bodyFromGoal } from "../contract/goal-text.ts";
import { oneLine } from "../system/text.ts";
import type { Answers } from "./answers.ts";
import { isPlanned } from "./answers.ts";

/**
 * A project's format check reads the contract too. No one style of YAML suits every setting of Prettier (quotes, widths,
 * indentation), and this comment above the first key makes it accept all the keys as they are.
 */
const LEAVE_AS_WRITTEN = "# prettier-ignore";

const COMMENTS: Record<string, string> = {
  criteria: "What must hold. Proofloop runs each check itself; then the checker tries to refute the claim.",
  gates: "Once green, these must stay green.",
  maker: "Does the work. Unless `checker` names another, the same agent checks it in a separate call.",
  context: "Quoted in every prompt.",
  production: "Does this environment reach production? If so, the maker is told to take care.",
  workspace: "With `isolation: branch` the maker works in this checkout. `protect` lists files that must never change.",
  budget: "For the whole campaign. The first cap that is reached ends the run.",
  handoff: "Runs when the loop needs you.",
  trigger: "The interval for `proofloop schedule cron`. Nothing runs by itself until you install what that prints.",
  intake: "Each open checkbox in this file is one more criterion.",
  memory: "Lessons are added to this file, and later makers are told those that bear on their work.",
};

const PLANNED_COMMENTS: Record<string, string> = {
  gates: "There are no `criteria`, so a planner writes them, with tests that run through these commands.",
  maker:
    "Does the work. Unless `planner` and `checker` name others, the same agent plans and checks in separate calls.",
};

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function settingsOf(answers: Answers): Record<string, unknown> {
  const { goal, check, failsIf, holdout, rubric, isolation, protect, every, plan, learnings, notify } = answers;

  const criteria = isPlanned(answers)
    ? undefined
    : [{ id: GOAL_ID, claim: claimOf(goal), check, ...answers.number, holdout, failsIf, rubric }];
  return {
    version: 1,
    name: answers.name,
    criteria,
    gates: unlessEmpty(answers.gates),
    maker: answers.maker,
    checker: answers.checker,
    context: unlessEmpty(answers.context),
    production: answers.production,
    workspace: (isolation || protect) && { isolation, protect },
    // Most attempts at a number bring nothing, so two misses say little.
    budget: { ...answers.budget, stall: answers.number && 4 },
    handoff: notify && { notify },
    trigger: every && { every },
    intake: plan && { plan, planEach: isPlanned(answers) || undefined },
    memory: learnings && { learnings },
  };
}

export function contractText(answers: Answers): string {
  const document = new Document(settingsOf(answers), { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }, path) {
      if (!isScalar(key)) return;
      const name = String(key.value);
      if (name === "check" && isScalar(value) && answers.checkSource) {
        value.comment = ` from ${oneLine(answers.checkSource)}`;
        // A quote in the comment could seem to close one that the command opened.
        if (/["']/.test(value.comment)) value.type = "QUOTE_DOUBLE";
      }
      if (path.at(-1) !== document.contents || !isMap(document.contents)) return;
      const comment = (isPlanned(answers) && PLANNED_COMMENTS[name]) || COMMENTS[name];
      key.commentBefore = comment && ` ${comment}`;
      if (isCollection(value) && name !== "criteria") value.flow = true;
    },
  });
  const front = document.toString({ lineWidth: 0, blockQuote: false });
  const gates = unlessEmpty(answers.suggestedGates);
  const all = JSON.stringify([...answers.gates, ...(gates ?? [])]);
  const hint = gates ? `# Also found, to keep green if you wish:\n# gates: ${all}\n` : "";
  return `---\n${LEAVE_AS_WRITTEN}\n${front}${hint}---\n\n${bodyFromGoal(answers.goal)}\n`;
}
