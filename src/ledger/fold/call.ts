import { tokensOf } from "../cost.ts";
import type { LedgerEvent } from "../events.ts";
import type { Meter } from "../state.ts";
import type { Rules } from "./rules.ts";

function meter(gauge: Meter, figure: number | undefined, ended: LedgerEvent<"call-ended">["ended"]): void {
  if (figure !== undefined) gauge.maxCallCost = Math.max(gauge.maxCallCost ?? 0, figure);
  if (figure !== undefined || ended === "missing") return;
  gauge.unknownCalls++;
  gauge[ended === "exited" ? "silent" : "cut"]++;
}

export const CALL_RULES: Rules = {
  always: {
    "call-started"(state, event) {
      state.calls.push(event);
    },
    fallback({ run }, event) {
      if (run) run.fallbacks = { ...run.fallbacks, [event.role]: event };
    },
    "call-ended"(state, event) {
      state.endedCall = state.calls.find(({ log }) => log === (event.log ?? log));
      state.calls = state.calls.filter(({ log }) => log !== (event.log ?? log));
    },
  },
  inCampaign: {
    "call-started"(campaign, { role, log }) {
      if (role === "maker") campaign.trouble.log = log;
      campaign.calls++;
    },
    "call-ended"(campaign, { role, usage, ended, exit, failure, leftRunning }, { endedCall }) {
      const isMaker = role === "maker" && endedCall?.as !== "planner";
      const { spent, meters, trouble } = campaign;
      if (isMaker) campaign.leftRunning = leftRunning;
      const failed = failure
        ? failure.kind === "permission" || failure.kind === "other"
        : ended === "exited" && exit !== 0;
      if (isMaker) trouble.calls = failed ? trouble.calls + 1 : 0;
      const { inputTokens, outputTokens, usd } = usage;
      const tokens = tokensOf(usage);
      spent.inputTokens += inputTokens ?? 0;
      spent.outputTokens += outputTokens ?? 0;
      spent.tokens += tokens ?? 0;
      // Rounded, so that ten calls of $0.10 reach a cap of $1.
      spent.usd = Number((spent.usd + (usd ?? 0)).toFixed(9));
      // A call that failed may well have reported its usage, had it finished.
      const end = failure && ended === "exited" ? "aborted" : ended;
      meter(meters.tokens, tokens, end);
      meter(meters.usd, usd, end);
    },
  },
};
