import type { Outcome } from "../events.ts";
import type { Series, Trial } from "../series.ts";
import { isSteady } from "../series.ts";
import type { Campaign } from "../state.ts";
import { historyOf, ownerOfWork } from "../state.ts";
import type { Rules } from "./rules.ts";

/** The attempts that count towards `budget.stall`. For a number, a failure that is new is no progress. */
const MISSES: Outcome[] = ["no-gain", "violation", "drift", "refuted", "hook-refused"];

const seriesOf = ({ histories }: Campaign, criterion = ""): Series | undefined => histories.get(criterion)?.series;

const openTrial = (campaign: Campaign): Trial | undefined =>
  seriesOf(campaign, campaign.open?.criterion)?.trials.findLast(
    ({ iteration }) => iteration === campaign.open?.iteration,
  );

export const MEASURE_RULES: Rules = {
  inCampaign: {
    proof(campaign, { criterion, tree, measured }) {
      const key = campaign.terms.criteria.find(({ id }) => id === criterion)?.measure?.key;
      if (!criterion || !tree || !key || !measured?.values.length) return;
      const { values, baseline, unit, scripts = [] } = measured;
      const history = historyOf(campaign, criterion);
      history.series ??= { key, baseline: { tree, values }, unit, scripts, steady: true, best: measured, trials: [] };
      history.series.steady &&= isSteady(values) && isSteady(baseline);
      if (!campaign.open && !ownerOfWork(campaign)) Object.assign(history.series, { best: measured, scripts });
    },
    "contract-changed"(campaign, { terms }) {
      for (const { id, measure } of terms.criteria)
        if (seriesOf(campaign, id)?.key !== measure?.key) historyOf(campaign, id).series = undefined;
    },
    attempt(campaign, { iteration, message, account, changed, files }) {
      const tried =
        message?.split("\n")[0] || account || (changed > 0 ? `changed ${files.join(", ")}` : "changed nothing");
      if (!openTrial(campaign)) seriesOf(campaign, campaign.open?.criterion)?.trials.push({ iteration, tried });
    },
    compared(campaign, comparison) {
      const [series, trial] = [seriesOf(campaign, comparison.criterion), openTrial(campaign)];
      if (series) series.steady &&= isSteady(comparison.values) && isSteady(comparison.best);
      if (trial) trial.compared = comparison;
    },
    // A referee's leave goes with the attempt that it was given for.
    "set-aside"(campaign, { iteration, tree }) {
      const { unlandedWork, allowed } = campaign;
      if (unlandedWork?.from !== tree || !allowed.some((change) => change.iteration === iteration)) return;
      Object.assign(campaign, { pin: unlandedWork.before.pin, allowed: unlandedWork.before.allowed });
    },
    landed(campaign, { criteria, commit, tree }) {
      for (const { id, definition } of campaign.terms.criteria) {
        const [series, proof] = [seriesOf(campaign, id), campaign.proofs.get(definition)];
        if (!series) continue;
        const gain = series.trials.findLast(({ compared }) => compared?.result === "gain");
        const isKept = gain && !gain.commit && criteria.includes(id) && gain.compared?.tree === proof?.tree;
        if (proof?.measured?.values.length && (isKept || proof.tree === tree)) series.best = proof.measured;
        if (!isKept) continue;
        [gain.commit, series.peak] = [commit, series.best];
        Object.assign(historyOf(campaign, id), { fails: 0, repeatedFailures: 0 });
      }
    },
    "iteration-ended"(campaign, { iteration, criterion, outcome }) {
      const history = historyOf(campaign, criterion);
      const { series } = history;
      if (!series) return;
      if (outcome === "unstarted") series.trials = series.trials.filter((trial) => trial.iteration !== iteration);
      for (const trial of series.trials) if (trial.iteration === iteration) trial.outcome = outcome;
      if (MISSES.includes(outcome) && campaign.trouble.calls === 0) history.repeatedFailures++;
      // The checker of a step sees that step, and a closing one the whole campaign.
      history.since = undefined;
    },
  },
};
