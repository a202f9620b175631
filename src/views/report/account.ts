import { isByHand, type LedgerEvent } from "../../ledger/events.ts";
import { apply } from "../../ledger/fold.ts";
import { emptyState, type State } from "../../ledger/state.ts";
import { type CampaignSummary, campaignLister } from "./campaigns.ts";
import { type Metrics, Tally } from "./metrics.ts";
import { type Step, stepOf } from "./steps.ts";
import { Timeline } from "./timeline.ts";

const RECORDED_KEPT = 50;

/** All that one pass over the events yields. The metrics and the timeline are those of the last campaign. */
export interface Account {
  state: State;
  campaigns: CampaignSummary[];
  metrics: Metrics;
  timeline: Timeline;
  /** By hand, outside any campaign. */
  recorded: { steps: (Step & { at: string })[]; leftOut: number };
  /** The user's uncommitted work, if the last campaign started from it. */
  uncommitted?: Pick<LedgerEvent<"uncommitted">, "files" | "count" | "withheld">;
  last?: LedgerEvent;
}

export function accountOf(events: Iterable<LedgerEvent>): Account {
  const [state, campaigns] = [emptyState(), [] as CampaignSummary[]];
  const list = campaignLister(campaigns);
  let [tally, timeline] = [new Tally(), new Timeline()];
  const recorded: Account["recorded"] = { steps: [], leftOut: 0 };
  let last: LedgerEvent | undefined;
  // A run records the uncommitted work before it starts the campaign.
  let offered: Account["uncommitted"];
  let uncommitted: Account["uncommitted"];
  for (last of events) {
    const before = state.campaign;
    apply(state, last);
    list(last, state);
    if (last.type === "run-started") offered = undefined;
    if (last.type === "uncommitted" && last.taken) {
      offered = { files: last.files, count: last.count, withheld: last.withheld };
      continue;
    }
    if (state.campaign !== before) [tally, timeline, uncommitted] = [new Tally(), new Timeline(), offered];
    const step = !state.campaign && isByHand(last) && stepOf(last, state);
    if (step && recorded.steps.push({ ...step, at: last.at }) > RECORDED_KEPT)
      recorded.leftOut += recorded.steps.splice(0, 1).length;
    if (!state.campaign) continue;
    tally.add(last, state.campaign);
    timeline.add(last, state, state.campaign, tally.open);
  }
  return { state, campaigns, metrics: tally.finish(state.campaign), timeline, recorded, uncommitted, last };
}
