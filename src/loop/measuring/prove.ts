// The proof of a number: a measurement beside the baseline, which is green if it meets the aim.

import type { Aim } from "../../contract/measure.ts";
import { definitionOf } from "../../contract/terms.ts";
import { criterionStates, proofOf } from "../../ledger/criterion-state.ts";
import type { Proof } from "../../ledger/events.ts";
import { isSteady } from "../../ledger/series.ts";
import type { Campaign } from "../../ledger/state.ts";
import type { Rounds } from "../../measure/rule.ts";
import { keepsAim, reachesAim } from "../../measure/rule.ts";
import { HOW_TO_READ } from "../../measure/run.ts";
import { baselineProblem, PLAIN_TARGET } from "../../measure/words.ts";
import { formatCommand } from "../../system/command.ts";
import { Refusal } from "../../system/errors.ts";

import { campaignOf } from "../journal.ts";
import type { Candidate } from "../proving/candidate.ts";
import { noteCheckOutput } from "../proving/proofs.ts";
import { requireUnmaskedTasks, unlessCrashed } from "./masked.ts";
import { definitionIn, subjectsOf, withSameMeasure } from "./pinned.ts";
import type { Numbered, Turns } from "./turns.ts";
import { byTurns } from "./turns.ts";

/** Enough to show a reader the spread of a baseline. No decision rests on them. */
const BASELINE_RUNS = 5;

/** For a tree that is its own baseline. A relative aim is then met or not, whatever the figures. */
function atBaseline(aim: Aim, rule: typeof reachesAim, rounds: Rounds): boolean | undefined {
  const [{ better, target }, { own, steady }] = [aim, rounds];
  if (target && !target.relative) return rule(aim, rounds);
  if (own.length < (steady && isSteady(own) ? 2 : BASELINE_RUNS)) return undefined;
  return !!target && (better === "lower" ? target.value >= 1 : target.value <= 1);
}

/** `turns.other` has the baseline's figures, if it gave any. */
export function proofFrom(
  { contract, tree }: Candidate,
  { id, criterion, measure }: Numbered,
  turns: Turns,
  scripts: string[],
): Proof {
  const { own, other, unit, answer: green, failure, excerpt, durationMs, log } = turns;
  const command = formatCommand(measure.command);
  const where = failure?.side === "other" ? "On the baseline, the" : "The";
  return {
    criterion: id,
    command,
    green,
    exit: green ? 0 : 1,
    runs: own.map(() => 0),
    durationMs,
    excerpt: failure ? `${where} measure \`${command}\` ${failure.text}` : excerpt,
    measured: {
      aim: measure.aim,
      values: failure ? [] : own,
      unit,
      baseline: failure || other.length === 0 ? undefined : other,
      scripts,
    },
    tree,
    definition: definitionOf(criterion, contract.goal),
    log,
  };
}

/** Measures the candidate beside `baseline`. `wasMet`: it only has to keep the aim. Records nothing but the files that runs leave. */
export async function measureAim(
  candidate: Candidate,
  subject: Numbered,
  wasMet: boolean,
  baseline: string = subject.series?.baseline.tree ?? candidate.tree,
): Promise<Proof> {
  const [{ tree }, { id, measure }, rule] = [candidate, subject, wasMet ? keepsAim : reachesAim];
  const [{ aim }, definition] = [measure, await definitionIn(candidate, measure)];
  if (!subject.series) await requireUnmaskedTasks(candidate, subject);
  const other = withSameMeasure(candidate, measure, definition, baseline);
  const alone = (): Promise<Turns> =>
    byTurns(candidate, subject, { own: tree }, (rounds) => atBaseline(aim, rule, rounds));
  const beside = (): Promise<Turns> => byTurns(candidate, subject, { own: tree, other }, (rounds) => rule(aim, rounds));
  let turns = other === tree ? await alone().then((own) => ({ ...own, other: own.own })) : await beside();
  // A plain target can be shown without the baseline.
  if (turns.failure?.side === "other" && aim.target && !aim.target.relative) turns = await alone();
  // A small gain that was shown once deserves a second try.
  else if (wasMet && !aim.target && !turns.answer && !turns.steady && other !== tree) turns = await beside();
  if (other === tree) await noteCheckOutput(candidate);
  const sides = { own: tree, other: other === tree || turns.other.length === 0 ? undefined : other };
  if (turns.answer || !subject.series)
    turns = await unlessCrashed(candidate, subject, definition.scripts, sides, turns);
  const problem = !turns.failure && baselineProblem(id, aim, turns.other);
  if (problem) throw new Refusal(problem, PLAIN_TARGET);
  return proofFrom(candidate, subject, turns, definition.scripts);
}

/** While a planner's tests are in the tree and fail, a measure may fail through no fault of its own. */
const dueAmong = (candidate: Candidate, ids: string[] | undefined): Numbered[] =>
  campaignOf(candidate.journal).plans.testing
    ? []
    : subjectsOf(candidate).filter(({ id }) => ids?.includes(id) ?? true);

/** Proves those of the criteria `ids` that are numbers. Refuses a measure that has never given a figure and waits for nothing. */
export async function proveNumbers(candidate: Candidate, ids?: string[]): Promise<Proof[]> {
  const { ledger } = candidate.journal;
  const proofs: Proof[] = [];
  for (const subject of dueAmong(candidate, ids)) {
    const { definition = "", status } = criterionStates(ledger.state).find(({ id }) => id === subject.id) ?? {};
    const proof = await measureAim(
      candidate,
      subject,
      campaignOf(candidate.journal).proofs.get(definition)?.green === true,
    );
    if (!subject.series && !proof.measured?.values.length && status !== "waiting")
      throw new Refusal(proof.excerpt ?? "", HOW_TO_READ);
    ledger.record({ type: "proof", ...proof });
    proofs.push(proof);
  }
  return proofs;
}

/** Those of `ids` that are numbers and have not been measured on the campaign's tree. */
export const unmeasured = (candidate: Candidate, ids: string[]): string[] =>
  dueAmong(candidate, ids).flatMap(({ id, criterion }) =>
    !proofOf(campaignOf(candidate.journal), definitionOf(criterion, candidate.contract.goal)) ? id : [],
  );

/** The tree that each number is compared with, by its criterion. */
export type Baselines = Map<string, string>;

export const baselinesOf = (campaign: Campaign | undefined): Baselines =>
  new Map([...(campaign?.histories ?? [])].flatMap(([id, { series }]) => (series ? [[id, series.baseline.tree]] : [])));

/** Proves the numbers outside a campaign, but for those that need a baseline which is not to be had. */
export async function proveBeside(candidate: Candidate, baselines: Baselines, wasMet: boolean): Promise<Proof[]> {
  const proofs: Proof[] = [];
  for (const subject of subjectsOf(candidate)) {
    const [{ target }, named] = [subject.measure.aim, baselines.get(subject.id)];
    const baseline = named && candidate.branch.has(named) ? named : target && !target.relative && candidate.tree;
    if (!baseline) continue;
    const proof = await measureAim(candidate, subject, wasMet, baseline);
    candidate.journal.ledger.record({ type: "proof", ...proof });
    proofs.push(proof.green ? { ...proof, excerpt: undefined } : proof);
  }
  return proofs;
}
