import type { Role } from "proofloop/sdk";
import { Halt, type Run } from "../loop/context.ts";
import { keepingSteeringFile } from "../loop/steering.ts";
import { wasTurnedAway } from "./cost.ts";
import type { Agent } from "./launch.ts";
import { type Call, runAgent } from "./process.ts";
import { agentsOf, unenforceableCap } from "./resolve.ts";
import { limitOf } from "./spending.ts";

/** A fallback keeps its role until the run ends, or until the first agent's rate limit does. */
function fallbackIsIn({ ledger }: Run, role: Role): boolean {
  const takeover = ledger.state.run?.fallbacks?.[role];
  return takeover !== undefined && Date.now() < (takeover.until ?? Number.POSITIVE_INFINITY);
}

/** Runs a fresh agent process to its end and records what it cost. If the agent cannot work, its fallback gets the same prompt. */
export async function callAgent(run: Run, role: Role, criterion: string, prompt: string): Promise<Call> {
  const blind = unenforceableCap(run);
  if (blind) throw new Halt(blind.reason, blind.detail);
  const [first, fallback] = agentsOf(run, role);
  const start = (agent: Agent): Promise<Call> =>
    keepingSteeringFile(run, () => runAgent(run, agent, role, criterion, prompt));
  if (fallback && fallbackIsIn(run, role)) return start(fallback);

  const call = await start(first);
  const cause = wasTurnedAway(call) && call.failure;
  if (!fallback || !cause || run.signal.aborted) return call;
  if (call.cutBy || limitOf(run)) return call;
  const [from, to] = [first.adapter.name, fallback.adapter.name];
  run.ledger.record({ type: "fallback", role, from, to, cause: cause.kind, until: cause.resetsAt });
  const second = await start(fallback);
  return { ...second, touchedLedger: call.touchedLedger || second.touchedLedger };
}

/** Ends the run if the call shows that calling again is useless. */
export function requireWorkingAgent(role: Role, { ended, failure, cutBy, adapterBroke }: Call): void {
  if (ended === "missing") throw new Halt("needs-human", `The ${role}'s program can no longer be started.`);
  if (adapterBroke) throw new Halt("needs-human", `${failure?.message}\nMend its plugin, or name another ${role}.`);
  if (cutBy) throw new Halt("budget", `budget.${cutBy} was used up during the ${role}'s call.`);
  if (failure?.kind === "authentication" || failure?.kind === "billing") {
    throw new Halt("needs-human", `The ${role} cannot work (${failure.kind}): ${failure.message}`);
  }
}
