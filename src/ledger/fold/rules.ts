import type { EventType, LedgerEvent } from "../events.ts";
import type { Campaign, State } from "../state.ts";

/** How the events of one topic change the state. */
export interface Rules {
  always?: { [Type in EventType]?: (state: State, event: LedgerEvent<Type>) => void };
  /** These follow `always`, if there is a campaign by then. */
  inCampaign?: { [Type in EventType]?: (campaign: Campaign, event: LedgerEvent<Type>, state: State) => void };
}

/** Gives what was stalled or parked another chance: every criterion, or `only` one. */
export function reopen(campaign: Campaign, state: State, only?: string): void {
  for (const [id, history] of campaign.histories) {
    if (id !== (only ?? id)) continue;
    if (state.verdicts.get(id)?.verdict === "escalate") state.verdicts.delete(id);
    // Only a planner that had used up its calls gets more.
    if (history.parked?.by === "core") campaign.plans.wholes.get(id)?.faults.splice(0);
    const progress = campaign.plans.parts.get(id);
    if (progress) progress.ruled = false;
    Object.assign(history, { parked: undefined, repeatedFailures: 0, fails: 0, escalated: undefined });
  }
}
