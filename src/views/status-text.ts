// `status` for a person: how it ended, what waits for them, why to believe it, what was done and what it cost.

import { type CriterionState, criterionStates } from "../ledger/criterion-state.ts";
import type { Verdict } from "../ledger/events.ts";
import type { Campaign, State } from "../ledger/state.ts";
import { counted, oneLine, plain } from "../system/text.ts";
import { itemLines } from "./item-words.ts";
import { foremost, itemsOf } from "./items.ts";
import { clock, spentSoFar, tasksOf, taskWords } from "./live/now.ts";
import { closingLines, outlook } from "./next-steps.ts";
import type { Liveness } from "./status.ts";
import { landedWords, numbered, proofWords, spendingWords, unlandedLines } from "./words.ts";

const ITEMS_SHOWN = 25;

/** A pass comes with the checker's first reason for it. The item has the findings. */
function verdictWords({ verdict, evidence: [seen] }: Verdict, fresh: boolean): string {
  const reason = verdict === "pass" && seen && `${seen.action}: ${seen.observed}`;
  return `verdict ${verdict}${fresh ? "" : ", on an earlier tree"}${reason ? ` (${oneLine(reason, 120)})` : ""}`;
}

function evidenceLines({ proof, verdict, history: { parked, shelved } }: CriterionState, { tree }: Campaign): string[] {
  return [
    proof && `${proof.measured ? "figure" : "check"} ${proofWords(proof)}`,
    verdict && verdictWords(verdict, verdict.tree === tree),
    shelved && `its unfinished work is shelved as ${shelved.ref}`,
    parked && `the ${parked.by} asks: ${oneLine(parked.question, 400)}`,
    ...numbered(parked?.options.map((option) => oneLine(option)) ?? []).map((option) => `  ${option}`),
  ].flatMap((line) => line || []);
}

function doneWords(
  { landed, rejected }: Campaign,
  criteria: CriterionState[],
  { workspace, ending }: State,
  now: number,
): string {
  const met = criteria.filter(({ status }) => status === "met").length;
  const facts = [
    `${met} of ${counted(criteria.length, "criterion", "criteria")} met`,
    landed ? `landed up to ${landedWords(landed.commit, workspace?.branch)}` : "nothing landed",
    rejected.length > 0 && `${counted(rejected.length, "attempt")} set aside`,
    ending && `ended ${clock(now - Date.parse(ending.at))} ago`,
  ];
  return facts.filter(Boolean).join(", ");
}

/** How things stand. */
export function stateText(state: State, liveness: Liveness, now: number = Date.now()): string {
  const { campaign } = state;
  const [headline] = outlook(state, liveness);
  // The clock of a run that died stands at its last event.
  const moment = { state, activity: liveness.activity ?? { calls: {} }, now: liveness.running ? now : 0 };
  const tasks = liveness.running && !state.waiting ? tasksOf(moment).map((task) => `Now: ${taskWords(task)}`) : [];
  const criteria = criterionStates(state);
  const body = campaign
    ? [
        "",
        `Goal: ${oneLine(campaign.terms.goal)}`,
        ...itemLines(foremost(itemsOf(state), ITEMS_SHOWN), ({ id }) =>
          criteria
            .filter((criterion) => criterion.id === id)
            .flatMap((criterion) => evidenceLines(criterion, campaign)),
        ),
        ...campaign.remarks.map((remark) => `  ${"remark".padEnd(11)}${oneLine(remark)}`),
        "",
        `Done: ${doneWords(campaign, criteria, state, now)}.`,
        ...(liveness.running ? [] : unlandedLines(state)),
        `Spent: ${spendingWords(spentSoFar(campaign, moment))}.`,
      ]
    : [];
  return plain([headline, ...tasks, ...body].join("\n"));
}

export function statusText(state: State, liveness: Liveness): string {
  const [, next] = outlook(state, liveness);
  return [stateText(state, liveness), ...closingLines(next, !!state.campaign && !liveness.running)].join("\n");
}
