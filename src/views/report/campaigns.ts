// The campaigns of one ledger, and the events that tell of one of them.
import type { LedgerEvent, Reason } from "../../ledger/events.ts";
import type { State } from "../../ledger/state.ts";
import { oneLine } from "../../system/text.ts";

export interface CampaignSummary {
  /** From 1. */
  number: number;
  startedAt: string;
  goal: string;
  iterations: number;
  /** Why its last run ended, if it did. */
  reason: Reason | null;
  /** The `seq` of its last event. */
  lastEvent: number;
}

/** Keeps the list up to date as the events go by. `state` is the one after the event. */
export function campaignLister(list: CampaignSummary[]): (event: LedgerEvent, state: State) => void {
  let beforeRun: CampaignSummary | undefined;
  let known = false;
  return (event, { campaign }) => {
    const last = list.at(-1);
    if (event.type === "run-started") beforeRun = last && { ...last };
    if (event.type === "campaign-started") {
      // The run that starts a campaign is no part of the one before.
      if (last && beforeRun?.number === last.number) Object.assign(last, beforeRun);
      const goal = oneLine(event.terms.goal);
      list.push({ number: list.length + 1, startedAt: event.at, goal, iterations: 0, reason: null, lastEvent: 0 });
    } else if (known && !campaign) list.pop();
    known = campaign !== undefined;
    const current = list.at(-1);
    if (!campaign || !current) return;
    Object.assign(current, { iterations: campaign.iterations, lastEvent: event.seq });
    if (event.type === "run-started") current.reason = null;
    if (event.type === "run-ended") current.reason = event.reason;
  };
}

export function* eventsUntil(events: Iterable<LedgerEvent>, { lastEvent }: CampaignSummary): Generator<LedgerEvent> {
  for (const event of events) {
    if (event.seq > lastEvent) return;
    yield event;
  }
}
