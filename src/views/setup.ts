import { aimText, figureSource, measureOf } from "../contract/measure.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import type { State } from "../ledger/state.ts";
import type { AgentChoice, Answers } from "../setup/answers.ts";
import { isPlanned } from "../setup/answers.ts";
import type { Item } from "../setup/doctor/item.ts";
import { formatCommand } from "../system/command.ts";
import { counted, oneLine } from "../system/text.ts";
import { describeEvent } from "./event-lines.ts";
import { budgetWords, endingLines } from "./words.ts";

const agentWords = ({ agent, command, url, model = "the model" }: AgentChoice): string =>
  command ? formatCommand(command) : url ? `${agent}, with ${model} at ${url}` : agent;

/** What a new contract would use. */
export function answersText(answers: Answers): string {
  const { check, checkSource, failsIf, maker, checker, budget } = answers;
  const source = checkSource ? `  (from ${checkSource})` : "";
  const measure = answers.number && measureOf(answers.number);
  const rows = {
    goal: answers.goal,
    criteria: isPlanned(answers) && "a planner writes them first, with their tests",
    check: check && check + source,
    measure: measure && formatCommand(measure.command),
    figure: measure && `${figureSource(measure)}, ${aimText(measure.aim)}`,
    "fails if": failsIf,
    gates: answers.gates.map((gate, index) => (index === 0 && !check ? gate + source : gate)).join(", "),
    maker: agentWords(maker),
    checker: checker ? agentWords(checker) : "the maker's agent, in a separate call",
    context: answers.context.join(", "),
    budget: budgetWords(budget, budget.time),
    production: answers.production && "taken to be within reach, so the maker is told to take care",
  };
  return Object.entries(rows)
    .flatMap(([label, text]) => (text ? [`  ${label.padEnd(12)}${oneLine(text)}`] : []))
    .join("\n");
}

export function itemText({ status, topic, detail, fix }: Item): string {
  const lines = [...detail.split("\n"), ...(fix ? [`Mend: ${fix}`] : [])];
  return `  ${(status === "fail" ? "FAIL" : status).padEnd(6)}${topic.padEnd(11)}${lines.join(`\n${" ".repeat(19)}`)}`;
}

export function checklistSummary(items: Item[]): string {
  const count = (wanted: Item["status"]): number => items.filter(({ status }) => status === wanted).length;
  return `${counted(count("fail"), "failure")}, ${counted(count("warn"), "warning")}.`;
}

/** Like a run's events, but for the two that would speak of a branch to review and a budget to raise. */
export function describeTrialEvent(event: LedgerEvent, state: State): string | undefined {
  if (event.type === "run-started") return "A trial: one iteration on a tight budget. Nothing will land.";
  if (event.type !== "run-ended") return describeEvent(event, state);
  const wentThrough = event.reason === "budget" || event.reason === "goal-met";
  return [
    ...endingLines(event, state.campaign, "The trial is over. Nothing was landed, and your files are as they were."),
    wentThrough
      ? "Next: Read what the maker did with `git show` and the ref above, if it changed anything. Then `proofloop run`."
      : "Next: Mend the cause, then `proofloop run --trial` again.",
  ].join("\n");
}
