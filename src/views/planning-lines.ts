// The events of planning, in words.

import type { PlanningPayloads } from "../ledger/events/planning.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { counted, oneLine } from "../system/text.ts";
import { gradeWords, hunkWords, partLines, pathWords } from "./plan.ts";
import { type Row, row } from "./rows.ts";

type Describers = { [Type in keyof PlanningPayloads]: (event: LedgerEvent<Type>) => Row | Row[] | string | undefined };

export const PLANNING_LINES: Describers = {
  "plan-drafted": ({ parts, leftOut }) => [
    row("drafted", `${counted(parts.length, "criterion", "criteria")}: ${parts.map(({ id }) => id).join(", ")}`),
    ...(leftOut.length > 0 ? [row("left out", `${pathWords(leftOut)}, since a planner writes only tests`)] : []),
  ],
  "plan-refused": ({ by, summary }) =>
    row("sent back", `${by === "checker" ? "by the checker: " : ""}${oneLine(summary, 400)}`),
  "plan-returned": () => row("sent back", "by you"),
  planned({ plan: { whole, parts }, amends }) {
    const [first] = parts;
    if (first?.id === whole)
      return row("planned", `nothing, so the red \`${oneLine(first.check?.command ?? "")}\` is the check`);
    const lines = partLines(parts.map((part) => ({ ...part, check: undefined })));
    return row("planned", [...(amends ? ["with what was missing:"] : []), ...lines].join("\n"));
  },
  "tests-entered": ({ criterion, files }) =>
    `\nTests of ${criterion}${files.length > 0 ? `: ${pathWords(files)}` : ""}`,
  "tests-failed": ({ criterion, cause, summary }) =>
    cause === "hidden"
      ? row("hidden", `${criterion}: red, a hidden test fails`)
      : row("held up", oneLine(summary, 200)),
  "hidden-passed": ({ criterion, files }) =>
    row("hidden", `${criterion}: green, so ${pathWords(files)} joins the work`),
  "hidden-ruled": ({ dropped, reason }) =>
    row(
      "referee",
      `${dropped.length > 0 ? `drops ${pathWords(dropped)}` : "upholds the hidden tests"}: ${oneLine(reason)}`,
    ),
  "tests-passed": () => undefined,
  graded: (graded) =>
    graded.hunks === 0
      ? undefined
      : [
          row("graded", gradeWords(graded)),
          ...graded.untested.slice(0, 10).map((hunk) => row("untested", hunkWords(hunk))),
        ],
};
