import { aimText } from "../contract/measure.ts";
import type { Plan, PlannedCall } from "../loop/in-copy/dry-run.ts";
import { formatCommand } from "../system/command.ts";
import { formatDuration } from "../system/duration.ts";
import { counted, oneLine, plain } from "../system/text.ts";
import { budgetWords } from "./words.ts";

const callText = (role: string, call: PlannedCall | undefined): string[] =>
  call ? ["", `===== The ${role}: ${formatCommand(call.command)}`, "", call.prompt] : [];

const indented = (text: string): string => text.replace(/^(?=.)/gm, " ".repeat(15));

export function planText({ terms, blind, workspace, criteria, intake, next, planner, maker, checker }: Plan): string {
  const lines = [
    "A dry run: the checks were run once, no agent was called, and nothing was recorded.",
    "",
    `Goal: ${oneLine(terms.goal)}`,
    `Workspace: ${workspace.branch ? `${workspace.isolation === "branch" ? "this checkout" : "a folder of the maker's own"}, on ${workspace.branch}` : "in place, without version control"}`,
    `Budget: ${budgetWords(terms.budget, formatDuration(terms.budget.time))}`,
    ...terms.criteria.flatMap(({ id, check, measure, claim, needs, toPlan, parts }, index) => {
      const how =
        toPlan && !parts
          ? "goes to the planner"
          : (check ?? (measure && `${measure.command}, ${aimText(measure.aim)}`) ?? "judged by the checker alone");
      const after = needs.length > 0 ? `, after ${needs.join(", ")}` : "";
      return [`  ${criteria[index]?.status.padEnd(11)}${id}: ${how}${after}`, indented(claim)];
    }),
    ...(intake?.done ? [`  ${"done".padEnd(11)}${counted(intake.done, "item")} of the list`] : []),
    ...(intake?.leftOut ?? []).map(
      ({ reason, titles }) => `  ${"left out".padEnd(11)}${reason}\n${indented(titles.join("\n"))}`,
    ),
    ...terms.gates.map(({ command }) => `  ${"gate".padEnd(11)}${command}`),
    ...(blind ? [`A run would stop before its first call: ${blind}`] : []),
    next
      ? `First: the ${planner ? "planner" : maker ? "maker" : "checker"} takes "${next}".`
      : "No agent would be called.",
    ...callText("planner", planner),
    ...callText("maker", maker),
    ...callText("checker", checker),
  ];
  return plain(lines.join("\n"));
}
