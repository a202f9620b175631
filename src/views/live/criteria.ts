// The panel's list of criteria.

import { headline } from "../../contract/headline.ts";
import { type CriterionState, criterionStates, type Status } from "../../ledger/criterion-state.ts";
import { failsHiddenTest } from "../../ledger/planning.ts";
import type { State } from "../../ledger/state.ts";
import { oneLine } from "../../system/text.ts";
import { proofWords, statusCounts } from "../words.ts";
import { figureLine } from "./figure.ts";
import { cell, type Line, type Tone, widthOf } from "./paint.ts";

/** In the order in which they keep their place when not all fit. */
const LOOKS: Record<Status, [mark: string, tone?: Tone]> = {
  parked: ["?", "yellow"],
  stalled: ["!", "red"],
  unverified: ["○", "cyan"],
  open: ["○"],
  waiting: ["·", "dim"],
  stale: ["✓", "yellow"],
  met: ["✓", "green"],
};
const ORDER = Object.keys(LOOKS);
const STATUS = "unverified ".length;

function evidenceOf({ id, status, claim, needs, proof, verdict, history }: CriterionState, state: State): string {
  if (history.parked) return history.parked.question;
  if (state.campaign && failsHiddenTest(state.campaign, id)) return "a hidden test fails";
  if (status === "waiting") return `needs ${needs.join(", ")}`;
  return (
    [proof && proofWords(proof), verdict && `verdict ${verdict.verdict}`].filter(Boolean).join("; ") || headline(claim)
  );
}

/** At most `rows` lines. What is being worked on, then what needs a person, is the last to be left out. */
export function criteriaLines(state: State, columns: number, rows: number): Line[] {
  if (rows < 1) return [];
  const all = criterionStates(state);
  const active = new Set([state.campaign?.open?.criterion, ...state.calls.map(({ criterion }) => criterion)]);
  const rank = ({ id, status }: CriterionState): number => (active.has(id) ? -1 : ORDER.indexOf(status));
  const hidden = all.length > rows ? all.toSorted((a, b) => rank(a) - rank(b)).slice(rows - 1) : [];
  const left = new Set(hidden);
  const shown = all.filter((criterionState) => !left.has(criterionState));
  const ids = Math.min(Math.max(0, ...shown.map(({ id }) => widthOf(id))), 28, Math.max(4, columns - 4 - STATUS));
  const roomy = columns - 5 - ids - STATUS >= 16;
  const lines = shown.map((criterionState): Line => {
    const { id, status } = criterionState;
    const [mark, tone] = LOOKS[status];
    const { series, parked } = criterionState.history;
    const evidence: Line =
      series && !parked
        ? figureLine(series, columns - 5 - ids - STATUS)
        : [[oneLine(evidenceOf(criterionState, state)), "dim"]];
    return [
      active.has(id) ? [" ▸ ", "cyan"] : [` ${mark} `, tone],
      [`${cell(id, ids)}  `, active.has(id) ? "bold" : undefined],
      [roomy ? status.padEnd(STATUS) : status, tone],
      ...(roomy ? evidence : []),
    ];
  });
  return hidden.length > 0 ? [...lines, [[`   and ${statusCounts(hidden)}`, "dim"]]] : lines;
}
