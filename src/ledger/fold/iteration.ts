import { historyOf } from "../state.ts";
import { noteFailure } from "./failures.ts";
import type { Rules } from "./rules.ts";

const DEAD_ENDS_KEPT = 5;

export const ITERATION_RULES: Rules = {
  inCampaign: {
    "crew-started"(campaign, { tree, lanes, at }) {
      campaign.iterations += lanes.length;
      campaign.crew = { tree, lanes: [...lanes], at };
    },
    "iteration-started"(campaign, event) {
      if (!campaign.crew?.lanes.shift()) campaign.iterations++;
      campaign.open = { ...event, before: new Map(campaign.proofs) };
      historyOf(campaign, event.criterion).since ??= event.head;
    },
    attempt(campaign, event, state) {
      if (event.changed > 0 || event.blocked || event.tampering.length > 0) campaign.trouble.calls = 0;
      campaign.tree = event.tree;
      if (campaign.open) campaign.open.attempt = event;
      if (campaign.open) historyOf(campaign, campaign.open.criterion).files = event.files;
      if (event.message && campaign.landRefused?.ofMessage) campaign.landRefused = undefined;
      campaign.madeAt = Date.parse(event.at);
      const { originTree = campaign.baseline.tree } = state.makersInPlace ?? {};
      if (state.workspace?.isolation === "branch") state.makersInPlace = { until: campaign.madeAt, originTree };
    },
    amended(campaign, { tree, ref, changed, files }) {
      const { open } = campaign;
      campaign.tree = tree;
      if (open?.attempt) open.attempt = { ...open.attempt, tree, ref, changed, files, left: undefined };
    },
    "iteration-suspended"({ open }) {
      if (open) open.suspended = true;
    },
    "set-aside"(campaign, event) {
      campaign.tree = event.tree;
      if (!campaign.open) return;
      campaign.open.setAside = event;
      const { iteration, cause, summary, ref, tree: from } = event;
      const { criterion, attempt } = campaign.open;
      const { tree: to = from, withSecrets } = attempt ?? {};
      const hasMarkers = event.violations?.some(({ rule }) => rule === "conflict-markers") || undefined;
      campaign.rejected.push({
        iteration,
        criterion,
        hasMarkers,
        cause,
        summary,
        ref,
        from,
        to,
        ...(withSecrets && { withSecrets }),
      });
      campaign.proofs = new Map(campaign.open.before);
    },
    escalated(campaign, { criterion }) {
      // One more failure that has been seen before stalls it for good.
      const repeatedFailures = campaign.terms.budget.stall - 1;
      Object.assign(historyOf(campaign, criterion), {
        escalated: true,
        repeatedFailures,
        fails: 0,
        shelved: undefined,
      });
    },
    parked(campaign, { criterion, question, options, by }) {
      historyOf(campaign, criterion).parked = { question, options, by };
    },
    landed(campaign, event) {
      campaign.landed = event;
      campaign.head = event.commit;
    },
    "land-refused"(campaign, event) {
      campaign.landRefused = event;
    },
    "iteration-ended"(campaign, { iteration, criterion, outcome, summary, fingerprint, figures, log }) {
      const history = historyOf(campaign, criterion);
      const account = campaign.open?.attempt?.account;
      const message = campaign.open?.setAside ? undefined : campaign.open?.attempt?.message;
      if (message && campaign.unlandedWork) campaign.unlandedWork.message = message;
      campaign.open = undefined;
      for (const [definition, proof] of campaign.proofs) {
        if (proof.gate !== undefined && proof.green && proof.tree === campaign.tree) campaign.binding.add(definition);
      }
      if (outcome === "unstarted") campaign.iterations--;
      if (!["conflict", "unstarted", "interrupted", "violation", "drift", "parked"].includes(outcome))
        history.attempts++;
      if (!["conflict", "unstarted", "interrupted", "violation", "drift"].includes(outcome))
        history.shelved = undefined;
      if (outcome === "verified") Object.assign(history, { repeatedFailures: 0, escalated: undefined });
      // An agent that does not work is no evidence about the criterion.
      if (fingerprint && campaign.trouble.calls === 0 && !history.series)
        history.repeatedFailures = noteFailure(history, fingerprint, figures) ? 0 : history.repeatedFailures + 1;
      if (summary && outcome !== "conflict")
        history.deadEnds = [...history.deadEnds, { iteration, summary, account, log }].slice(-DEAD_ENDS_KEPT);
    },
  },
};
