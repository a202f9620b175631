// Calls agents within the budget, and records what each call cost.

import { setTimeout as sleep } from "node:timers/promises";
import type { Role } from "proofloop/sdk";
import type { Allowance, Spending } from "../../agents/cost.ts";
import { allowanceOf, crossedCap, remainder, wasTurnedAway } from "../../agents/cost.ts";
import type { Agent } from "../../agents/launch.ts";
import type { AgentCall, Call, CallSetting } from "../../agents/process.ts";
import { runAgent } from "../../agents/process.ts";
import type { Agents } from "../../agents/resolve.ts";
import { agentsOf, unenforceableCap } from "../../agents/resolve.ts";
import type { Ending } from "../../ledger/events.ts";
import { Halt } from "../halt.ts";
import type { Journal } from "../journal.ts";
import { campaignOf, logName, privateLog } from "../journal.ts";
import { spendingLimit } from "../stop.ts";
import { brokenAgent, outlastedWait, passes, waitFor } from "./retry.ts";

/** A maker in a crew has only its own share of the caps, since the others are spending theirs meanwhile. */
export interface Share {
  left: Allowance;
}

export class Caller {
  private readonly agents: Agents;
  private readonly journal: Journal;

  constructor(agents: Agents, journal: Journal) {
    [this.agents, this.journal] = [agents, journal];
  }

  /** Why no agent may be called at all: one of them does not report what a cap counts. */
  blindSpot(): Ending | undefined {
    return unenforceableCap(this.now());
  }

  /** Why no agent may be called now, if none may. */
  limit(): Ending | undefined {
    return spendingLimit(this.spending());
  }

  requireBudget(): void {
    const limit = this.limit();
    if (limit) throw Halt.of(limit);
  }

  /** An even share of what is left of the caps, for each of `makers`. */
  share(makers: number): Share {
    return { left: allowanceOf(this.spending(), 1 / makers) };
  }

  /** Calls an agent, and again after a rate limit or an outage, for as long as `budget.wait` allows. */
  async call(asked: AgentCall, share?: Share): Promise<Call> {
    const { ledger, signal } = this.journal;
    let touchedLedger = false;
    for (let tries = 0, waited = 0; ; tries++) {
      const latest = await this.callOrFallBack(asked, share);
      touchedLedger ||= latest.touchedLedger;
      const [call, { failure }] = [{ ...latest, touchedLedger }, latest];
      if (!passes(failure) || call.cutBy || this.limit()) return call;
      const ms = waitFor(failure, tries, Date.now());
      waited += ms;
      if (waited > this.spending().budget.wait || signal.aborted) return call;
      ledger.record({
        type: "waiting",
        role: asked.role,
        cause: failure.kind,
        until: new Date(Date.now() + ms).toISOString(),
      });
      await sleep(ms, undefined, { signal }).catch(() => {});
      if (signal.aborted) return call;
    }
  }

  /** Ends the run if the call shows that calling again is useless. */
  requireWorking(role: Role | "planner", call: Call): void {
    const broken = brokenAgent(role, call);
    if (broken) throw Halt.of(broken);
    if (!passes(call.failure)) return;
    this.journal.signal.throwIfAborted();
    this.requireBudget();
    throw Halt.of(outlastedWait(role, call.failure, this.spending().budget.wait));
  }

  private spending(): Spending {
    const campaign = campaignOf(this.journal);
    return { ...campaign, budget: campaign.terms.budget };
  }

  /** The user may have lowered the budget since the run began. */
  private now(): Agents {
    return { ...this.agents, contract: { ...this.agents.contract, budget: this.spending().budget } };
  }

  /** If the agent cannot work, its fallback gets the same prompt. It keeps the role until the run or the rate limit ends. */
  private async callOrFallBack(asked: AgentCall, share?: Share): Promise<Call> {
    const [{ ledger, signal }, { role }] = [this.journal, asked];
    const blind = this.blindSpot();
    if (blind) throw Halt.of(blind);
    const [first, fallback] = agentsOf(this.agents, role);
    const known = ledger.state.run?.fallbacks?.[role];
    const takeover = known?.from === first.adapter.name ? known : undefined;
    if (fallback && takeover && Date.now() < (takeover.until ?? Number.POSITIVE_INFINITY))
      return this.start(fallback, asked, share);

    const call = await this.start(first, asked, share);
    const cause = wasTurnedAway(call) && call.failure;
    if (!fallback || !cause || signal.aborted || call.cutBy || this.limit()) return call;
    ledger.record({
      type: "fallback",
      role,
      from: first.adapter.name,
      to: fallback.adapter.name,
      cause: cause.kind,
      until: cause.resetsAt,
    });
    const second = await this.start(fallback, asked, share);
    return { ...second, touchedLedger: call.touchedLedger || second.touchedLedger };
  }

  private start(agent: Agent, asked: AgentCall, share?: Share): Promise<Call> {
    const [{ ledger, paths, signal }, { role, criterion }] = [this.journal, asked];
    const name = share ? `${role}-${asked.iteration}` : asked.as === "escalation" ? role : (asked.as ?? role);
    const log = asked.seesHidden ? privateLog(this.journal, name) : logName(this.journal, name);
    const { left } = share ?? this.share(1);
    let restorations = 0;
    const setting: CallSetting = {
      contract: this.now().contract,
      paths,
      signal,
      left,
      logPath: log,
      secrets: ledger.secrets,
      onStart() {
        ledger.record({ type: "call-started", role, as: asked.as, agent: agent.adapter.name, criterion, log });
        restorations = ledger.restorations;
      },
      onTool: (use) =>
        ledger.record({ type: "tool", role, criterion, ...use, ...(asked.seesHidden && { detail: undefined }) }),
    };
    return runAgent(agent, asked, setting, (result): Call => {
      const { usage, ended, code: exit, durationMs, failure, toolCalls } = result;
      const rest = share && remainder(share.left, usage, this.spending().meters);
      if (share && rest) share.left = rest;
      const usedUp = (["tokens", "usd"] as const).find((cap) => (rest?.[cap] ?? 1) <= 0) ?? crossedCap(usage, left);
      const cutBy = ended === "aborted" || failure ? usedUp : undefined;
      ledger.record({
        type: "call-ended",
        log,
        criterion,
        role,
        usage,
        ended,
        exit,
        durationMs,
        failure,
        cutBy,
        toolCalls: toolCalls || undefined,
        blocked: result.blocked,
        leftRunning: result.leftRunning,
      });
      return { ...result, cutBy, touchedLedger: ledger.restorations > restorations };
    });
  }
}
