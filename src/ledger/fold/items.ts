// Which work, findings and costs belong to which criterion.

import { costOfCall, plus, shareOf } from "../cost.ts";
import type { LedgerEvent } from "../events.ts";
import { criteriaOfCall, distinctFindings, emptyItem, type ItemRecord } from "../items.ts";
import { isPlanning } from "../planning.ts";
import type { Campaign } from "../state.ts";
import type { Rules } from "./rules.ts";

const RESERVATIONS_KEPT = 20;

function itemOf({ items }: Campaign, criterion: string): ItemRecord {
  const item = items.get(criterion) ?? emptyItem();
  items.set(criterion, item);
  return item;
}

function noteWork(campaign: Campaign, { iteration, tree, files }: LedgerEvent<"attempt" | "amended">): void {
  const { open } = campaign;
  if (!open) return;
  const item = itemOf(campaign, open.criterion);
  item.unlanded = item.unlanded.filter((work) => work.iteration !== iteration);
  if (tree !== open.tree) item.unlanded.push({ iteration, criterion: open.criterion, maker: item.maker, files });
}

export const ITEM_RULES: Rules = {
  inCampaign: {
    "call-started"(campaign, { role, as, agent, criterion }) {
      if (role === "maker" && as !== "planner")
        itemOf(campaign, criterion).maker = { agent, escalated: as === "escalation" };
    },
    "call-ended"(campaign, { usage, ended }, { endedCall }) {
      if (!endedCall || isPlanning(endedCall) || ended === "missing") return;
      const items = criteriaOfCall(endedCall).map((id) => itemOf(campaign, id));
      for (const item of items) item.cost = plus(item.cost, shareOf(costOfCall(usage), items.length));
    },
    attempt: noteWork,
    amended: noteWork,
    "set-aside"(campaign, { iteration, cause, summary, violations }) {
      const item = campaign.open && itemOf(campaign, campaign.open.criterion);
      const work = item?.unlanded.at(-1);
      if (!item || work?.iteration !== iteration) return;
      item.unlanded.pop();
      item.setAside.push({ ...work, cause, summary, violations });
    },
    accepted(campaign, { iteration, criterion }) {
      const item = itemOf(campaign, criterion);
      const taken = item.setAside.find((work) => work.iteration === iteration);
      if (!taken) return;
      const files = [...new Set([...(taken.violations ?? []).flatMap(({ paths }) => paths), ...taken.files])];
      item.unlanded.push({ iteration, criterion, maker: taken.maker, files, accepted: true });
      // The person has chosen among the attempts.
      item.setAside = [];
    },
    shelved(campaign, { criterion }) {
      // If the work comes back, it is part of a new attempt. What a person accepted stays in the tree.
      const item = itemOf(campaign, criterion);
      item.unlanded = item.unlanded.filter(({ accepted }) => accepted);
    },
    verdict(campaign, { criterion, verdict, findings }) {
      const item = itemOf(campaign, criterion);
      if (verdict === "pass")
        item.reservations = distinctFindings([...item.reservations, ...findings]).slice(-RESERVATIONS_KEPT);
      // A verdict on files that no maker has touched only says what is to do.
      else if (verdict === "fail" && item.maker) item.refutation = findings;
    },
    landed(campaign, { commit, changed, files, tests, testsChanged }) {
      // A commit holds the whole tree, and so all work that is neither shelved nor set aside.
      const criteria = [...campaign.items].flatMap(([id, { unlanded }]) => (unlanded.length > 0 ? id : []));
      const items = criteria.map((id) => itemOf(campaign, id));
      const work = items.flatMap((item) => item.unlanded.splice(0));
      for (const item of items) item.landings.push({ commit, criteria, work, changed, files, tests, testsChanged });
    },
  },
};
