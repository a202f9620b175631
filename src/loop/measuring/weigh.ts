// What the numbers say of an attempt that its checks have let through.

import { proofOf } from "../../ledger/criterion-state.ts";
import type { Comparison, Proof } from "../../ledger/events.ts";
import { isSteady, pendingGain } from "../../ledger/series.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import { pinAt } from "../../ledger/state.ts";
import { givesBack, isGain, isWorse, reachesAim } from "../../measure/rule.ts";
import { comparisonText, figureOf, measurementText } from "../../measure/words.ts";
import { formatCommand } from "../../system/command.ts";
import type { Appeal } from "../assess/appeal.ts";
import type { Decision, Proved, Rejection } from "../assess/assess.ts";
import { Halt } from "../halt.ts";
import { campaignOf, criterionStateOf } from "../journal.ts";
import type { Candidate } from "../proving/candidate.ts";
import { unlessCrashed } from "./masked.ts";
import { definitionIn, helpFromEdits, subjectsOf, withSameMeasure } from "./pinned.ts";
import { measureAim, proofFrom } from "./prove.ts";
import type { Numbered, Turns } from "./turns.ts";
import { byTurns } from "./turns.ts";

const noGain = (summary: string): Rejection => ({ kind: "unkept", cause: "no-gain", summary });

/** Measures the attempt by turns with the best commit so far. */
async function compare(candidate: Candidate, subject: Numbered, iteration: number): Promise<[Comparison, Turns]> {
  const [{ tree, branch, journal }, { id, measure }] = [candidate, subject];
  const definition = await definitionIn(candidate, measure);
  const sides = { own: tree, other: withSameMeasure(candidate, measure, definition, branch.headTree()) };
  let turns = await byTurns(candidate, subject, sides, (rounds) => isGain(measure.aim, rounds));
  if (turns.answer) turns = await unlessCrashed(candidate, subject, definition.scripts, sides, turns);
  const { own, answer, failure, durationMs, log } = turns;
  if (failure?.side === "other")
    throw new Halt(
      "needs-human",
      `On the commit that has landed, the measure \`${formatCommand(measure.command)}\` ${failure.text}`,
    );
  const result = failure ? "none" : answer ? "gain" : isWorse(measure.aim, turns) ? "worse" : "same";
  const [values, best] = failure ? [[], []] : [own, turns.other];
  const comparison: Comparison = {
    iteration,
    criterion: id,
    tree,
    result,
    values,
    best,
    failure: failure?.text,
    durationMs,
    log,
  };
  journal.ledger.record({ type: "compared", ...comparison });
  return [comparison, turns];
}

/** The proof of a gain. A figure that never varies is measured again only to show that a target is met. */
async function proofOfGain(candidate: Candidate, subject: Numbered, turns: Turns | undefined): Promise<Proof> {
  const [{ aim }, { series }] = [subject.measure, subject];
  const [baseline] = series?.best.baseline ?? [];
  if (turns?.steady && isSteady(turns.own) && series?.steady && baseline !== undefined) {
    const known = { ...turns, other: turns.own.map(() => baseline), answer: !aim.target };
    if (!aim.target || !reachesAim(aim, known)) return proofFrom(candidate, subject, known, series.scripts);
  }
  const proof = await measureAim(candidate, subject, false);
  // It is better than the best so far, which is at least as good as the baseline.
  return aim.target || !proof.measured?.values.length ? proof : { ...proof, green: true, exit: 0 };
}

/** Rejects an attempt at a number unless it is a gain. What a run has measured before it was cut short stands. */
async function requireGain(
  candidate: Candidate,
  subject: Numbered,
  { iteration }: OpenIteration,
): Promise<Rejection | undefined> {
  const [{ tree, branch, journal }, { id, series }] = [candidate, subject];
  const trial = series?.trials.findLast((known) => known.iteration === iteration);
  if (trial?.commit) return undefined;
  if (tree === branch.headTree()) return noGain("Nothing was changed, so there was nothing to measure.");
  const known = trial?.compared?.tree === tree ? trial.compared : undefined;
  const [comparison, turns] = known ? [known] : await compare(candidate, subject, iteration);
  if (comparison.result !== "gain")
    return noGain(`No gain: ${comparisonText(comparison, series?.unit)}${comparison.failure ? "" : "."}`);
  if (known && proofOf(campaignOf(journal), criterionStateOf(journal, id).definition)) return undefined;
  const proof = await proofOfGain(candidate, subject, turns);
  if (!proof.measured?.values.length) return noGain(proof.excerpt ?? "");
  journal.ledger.record({ type: "proof", ...proof });
  return undefined;
}

/** Rejects an attempt that loses an aim which was met, or leaves a measure without a figure. */
async function requireKept(candidate: Candidate, subject: Numbered, wasMet: boolean): Promise<Rejection | undefined> {
  const { tree, journal } = candidate;
  if (!wasMet) {
    const turns = await byTurns(candidate, subject, { own: tree }, () => true);
    return turns.failure && { kind: "drift", broken: [proofFrom(candidate, subject, turns, [])] };
  }
  const proof = await measureAim(candidate, subject, true);
  const [{ measured }, peak] = [proof, subject.series?.peak];
  const isLost = !!measured && !!peak && !measured.aim.target && givesBack(peak, measured);
  const held = isLost ? { ...proof, green: false, exit: 1 } : proof;
  journal.ledger.record({ type: "proof", ...held });
  const loss = isLost ? ` That gives back most of the gain to ${figureOf(peak.values, peak.unit)}.` : "";
  const excerpt = measured?.values.length ? `The figure is ${measurementText(measured)}.${loss}` : proof.excerpt;
  return held.green ? undefined : { kind: "drift", broken: [{ ...held, excerpt }] };
}

export async function weigh(candidate: Candidate, open: OpenIteration, proved: Proved): Promise<Decision | Appeal> {
  const subjects = subjectsOf(candidate).filter(({ id, series }) => series || id === open.criterion);
  const { own = [], others = [] } = Object.groupBy(subjects, ({ id }) => (id === open.criterion ? "own" : "others"));
  for (const subject of [...own, ...others]) {
    const { definition } = criterionStateOf(candidate.journal, subject.id);
    const wasMet = open.before.get(definition)?.green === true;
    // Work on a target that is met can only be the answer to a checker's findings.
    const needsGain = subject.id === open.criterion && !(wasMet && subject.measure.aim.target);
    const rejection = await (needsGain
      ? requireGain(candidate, subject, open)
      : requireKept(candidate, subject, wasMet));
    if (rejection) return rejection;
  }
  for (const subject of subjects) {
    const helped = await helpFromEdits(candidate, subject, !!pendingGain(subject.series, candidate.tree));
    if (!helped) continue;
    const violations = [helped.violation];
    // A count that settings have brought down is a goal got out of the way, which only a person can allow.
    const evaded = subject.measure.count && helped.edits.some(({ kind }) => kind !== "fixture") ? violations : [];
    return {
      kind: "appeal",
      violations,
      edits: helped.edits,
      pinnedOutput: "",
      evaded,
      proved,
      pin: pinAt(candidate.tree),
    };
  }
  return proved;
}
