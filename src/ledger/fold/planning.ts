import { costOfCall, plus } from "../cost.ts";
import { isPlanning, type Progress, planningOf } from "../planning.ts";
import { type Campaign, historyOf, pinAt } from "../state.ts";
import type { Rules } from "./rules.ts";
import { beginWork } from "./unlanded-work.ts";

function note({ plans }: Campaign, criterion: string, news: Partial<Progress>): void {
  Object.assign(plans.parts.get(criterion) ?? {}, news);
}

function begin({ plans, terms }: Campaign, { criterion }: { criterion: string }): void {
  const whole = terms.criteria.find(({ id }) => id === criterion)?.partOf;
  if (whole) planningOf(plans, whole).begun = true;
}

export const PLANNING_RULES: Rules = {
  inCampaign: {
    "iteration-started": begin,
    "call-ended"({ plans }, { usage, ended }, { endedCall }) {
      if (!endedCall || !isPlanning(endedCall) || ended === "missing") return;
      const planning = planningOf(plans, endedCall.as === "planner" ? endedCall.criterion : (plans.latest ?? ""));
      planning.cost = plus(planning.cost, costOfCall(usage));
    },
    "plan-drafted"({ plans }, { whole, parts }) {
      planningOf(plans, whole).draft = { parts, isDue: true };
      plans.latest = whole;
    },
    "plan-refused"({ plans }, { whole, summary, amends }) {
      const planning = planningOf(plans, whole);
      planning.faults.push(summary);
      planning.draft &&= { ...planning.draft, isDue: false };
      planning.amended ||= amends;
    },
    "plan-returned"(campaign, { whole, terms }) {
      const { plans } = campaign;
      const parts = plans.wholes.get(whole)?.plan?.parts ?? [];
      for (const { id } of parts) plans.parts.delete(id);
      Object.assign(planningOf(plans, whole), { plan: undefined, faults: [], draft: { parts, isDue: false } });
      campaign.terms = terms;
    },
    planned(campaign, { plan, terms, amends }) {
      const { plans } = campaign;
      const earlier = new Set(amends && plans.wholes.get(plan.whole)?.plan?.parts.map(({ id }) => id));
      Object.assign(planningOf(plans, plan.whole), {
        plan,
        draft: undefined,
        faults: [],
        amended: amends,
        begun: amends,
      });
      campaign.terms = terms;
      if (plan.whole !== plan.parts[0]?.id) historyOf(campaign, plan.whole).since ??= campaign.head;
      for (const { id, files, hidden, check } of plan.parts) {
        if (id === plan.whole || earlier.has(id)) continue;
        campaign.histories.delete(id);
        plans.parts.delete(id);
        if (check) plans.parts.set(id, { passed: files.length + hidden.length === 0, hidden, revealed: [] });
      }
    },
    "tests-entered"(campaign, { criterion, tree }) {
      beginWork(campaign, criterion);
      begin(campaign, { criterion });
      Object.assign(campaign, { tree, pin: pinAt(tree) });
      campaign.plans.testing = criterion;
      historyOf(campaign, criterion).since ??= campaign.head;
      note(campaign, criterion, { entered: tree, failed: undefined });
    },
    "tests-failed": (campaign, failed) => note(campaign, failed.criterion, { failed }),
    "hidden-passed"(campaign, { criterion, files, tree, pin }) {
      // The baselines stay: they have every test that the work was given.
      Object.assign(campaign, { tree, pin: { tree: pin, records: new Map(campaign.pin.records) } });
      note(campaign, criterion, { hidden: [], revealed: files });
    },
    escalated: (campaign, { criterion }) => note(campaign, criterion, { ruled: false }),
    "hidden-ruled"(campaign, { criterion, dropped }) {
      const earlier = campaign.plans.parts.get(criterion)?.dropped ?? [];
      note(campaign, criterion, { ruled: true, dropped: [...earlier, ...dropped] });
      if (dropped.length === 0) return;
      const hidden = campaign.plans.parts.get(criterion)?.hidden.filter((path) => !dropped.includes(path));
      note(campaign, criterion, { hidden, failed: undefined });
      historyOf(campaign, criterion).repeatedFailures = 0;
    },
    "tests-passed"(campaign, { criterion }) {
      campaign.plans.testing = undefined;
      note(campaign, criterion, { passed: true, failed: undefined });
    },
    graded: (campaign, graded) => note(campaign, graded.criterion, { graded }),
    // This follows the rule that has taken the work out of the tree. If the tests had not landed, they went with it.
    shelved(campaign, { criterion }) {
      const { plans } = campaign;
      const { entered, hidden = [], revealed = [] } = plans.parts.get(criterion) ?? {};
      if (plans.testing === criterion) plans.testing = undefined;
      if (!entered) return;

      note(campaign, criterion, { passed: false, entered: undefined, hidden: [...hidden, ...revealed], revealed: [] });
    },
    landed({ plans }) {
      for (const progress of plans.parts.values()) if (progress.passed) progress.entered = undefined;
    },
  },
};
