// The plans of a campaign, as data and in words. Pure.

import { aimText, figureSource, type MeasureKeys, measureOf } from "../contract/measure.ts";
import { type Cost, NO_COST, plus } from "../ledger/cost.ts";
import type { Hunk, Part, Payloads, Plan } from "../ledger/events.ts";
import { failsHiddenTest, plansIn } from "../ledger/planning.ts";
import type { Campaign } from "../ledger/state.ts";
import { formatCommand } from "../system/command.ts";
import { counted, firstFew, listOf, oneLine } from "../system/text.ts";
import { type Row, row } from "./rows.ts";

const FILES_SHOWN = 5;

export interface PlannedCriterion
  extends Pick<Part, "id" | "claim" | "needs" | "files" | "mustPass" | "failsIf" | "number"> {
  /** The goal's criterion, or the item, which it is a part of. */
  whole: string;
  check?: string;
  /** Hidden tests have no names here until they have passed, or were dropped. */
  hidden: { waiting: number; failing: boolean; passed: string[]; dropped: string[] };
  graded?: Pick<Payloads["graded"], "hunks" | "tried" | "untested">;
}

export interface PlanReport {
  /** In the order of work. */
  criteria: PlannedCriterion[];
  /** Of the planner's calls, and of the reviews of its plans. */
  cost: Cost;
}

function plannedCriterion(campaign: Campaign, { whole }: Plan, part: Part): PlannedCriterion {
  const { id, claim, needs, files, mustPass, failsIf, check } = part;
  // A plan from the campaign before has no progress, since all of its tests have landed.
  const { hidden = [], revealed = part.hidden, dropped = [], graded } = campaign.plans.parts.get(id) ?? {};
  return {
    id,
    claim,
    whole,
    needs,
    check: check?.command,
    number: part.number,
    files,
    mustPass: mustPass?.length ? mustPass : undefined,
    failsIf,
    hidden: { waiting: hidden.length, failing: failsHiddenTest(campaign, id), passed: revealed, dropped },
    graded: graded && { hunks: graded.hunks, tried: graded.tried, untested: graded.untested },
  };
}

/** Null where no planner has been at work. */
export function planReport(campaign: Campaign | undefined): PlanReport | null {
  if (!campaign || campaign.plans.wholes.size === 0) return null;
  const { plans, terms } = campaign;
  const inForce = new Set(terms.criteria.flatMap(({ id, partOf }) => (partOf ? id : [])));
  return {
    criteria: plansIn(plans).flatMap((plan) =>
      plan.parts.filter(({ id }) => inForce.has(id)).map((part) => plannedCriterion(campaign, plan, part)),
    ),
    cost: [...plans.wholes.values()].map(({ cost }) => cost).reduce(plus, NO_COST),
  };
}

export const untestedIn = (plan: PlanReport | null): (Hunk & { criterion: string })[] =>
  plan?.criteria.flatMap(({ id, graded }) => graded?.untested.map((hunk) => ({ criterion: id, ...hunk })) ?? []) ?? [];

export const pathWords = (paths: string[]): string => firstFew(paths, FILES_SHOWN, oneLine);

export const hunkWords = ({ file, line, text }: Hunk): string => `${oneLine(file)}:${line}  ${text}`;

export function gradeWords({ hunks, tried, untested }: NonNullable<PlannedCriterion["graded"]>): string {
  if (hunks === 0) return "no source has changed";
  if (tried === 0) return `none of ${counted(hunks, "hunk")} was tried`;
  const sample = tried < hunks ? `, of ${hunks} in all` : "";
  return `the tests notice the loss of ${tried - untested.length} of ${counted(tried, "hunk")}${sample}`;
}

/** What judges a planned criterion. Once it has landed, its commit names the tests. */
export function plannedRows(one: PlannedCriterion, hasLanded: boolean): Row[] {
  const { files, mustPass, failsIf, hidden, graded } = one;
  return [
    !hasLanded && files.length > 0 && row("tests", pathWords(files)),
    !hasLanded && mustPass && row("must pass", listOf(mustPass)),
    failsIf && row("fails if", oneLine(failsIf)),
    hidden.waiting > 0 &&
      row(
        "hidden",
        `${counted(hidden.waiting, "file")} that the maker cannot see${hidden.failing ? ": a test fails" : ""}`,
      ),
    hidden.passed.length > 0 && row("hidden", `${pathWords(hidden.passed)}, passed unseen`),
    hidden.dropped.length > 0 &&
      row("hidden", `${pathWords(hidden.dropped)}, dropped for asking more than the goal does`),
    graded && graded.hunks > 0 && row("graded", gradeWords(graded)),
    graded?.untested.slice(0, FILES_SHOWN).map((hunk) => row("untested", hunkWords(hunk))),
  ].flatMap((rows) => rows || []);
}

function measureWords(keys: MeasureKeys): string | undefined {
  const measure = measureOf(keys);
  return (
    measure && oneLine(`${formatCommand(measure.command)}: ${figureSource(measure)}, ${aimText(measure.aim)}`, 1000)
  );
}

export type Listed = Omit<Part, "source" | "check"> & { check?: string; note?: string };

/** A plan for a person to read: each criterion in its order, with its files. */
export const partLines = (parts: Listed[]): string[] =>
  parts.flatMap(({ id, claim, needs, files, hidden, mustPass, failsIf, number, check, note }, index) => [
    `${index + 1}. ${id}: ${oneLine(claim, 1000)}`,
    ...Object.entries({
      after: needs.join(", "),
      check: check && oneLine(check),
      measure: number && measureWords(number),
      tests: firstFew(files, 20, oneLine),
      "must pass": mustPass && listOf(mustPass),
      hidden: firstFew(hidden, 20, oneLine),
      "fails if": failsIf && oneLine(failsIf, 1000),
      note,
    }).flatMap(([label, text]) => (text ? `   ${label}: ${text}` : [])),
  ]);
