import { dirname } from "node:path";
import type { AgentAdapter, Role } from "proofloop/sdk";
import { launchOf } from "../../agents/launch.ts";
import type { Contract } from "../../contract/schema.ts";
import { providedByName } from "../../host/registry.ts";
import { formatDuration } from "../../system/duration.ts";
import { Refusal } from "../../system/errors.ts";
import { which } from "../../system/processes/which.ts";
import { counted } from "../../system/text.ts";
import { about, type Item } from "./item.ts";

const ROLES: Role[] = ["maker", "checker"];

export async function installation(contract: Contract, role: Role): Promise<Item> {
  const { ok, fail } = about("agents");
  const [directory, { agent }] = [dirname(contract.file), contract[role]];
  const fix = `Install it, or correct \`${role}\` in the contract.`;
  try {
    const { member } = await providedByName("agents", agent);
    const [program = ""] = (await launchOf(member, contract, { role, prompt: "", directory })).command;
    const found = which(program, directory);
    return found
      ? ok(`The ${role} (${agent}) is installed: ${found}`)
      : fail(`The ${role} (${agent}) is not installed: ${program} is missing or not executable`, fix);
  } catch (error) {
    if (error instanceof Refusal) return fail(error.message);
    throw error;
  }
}

/** Whether each agent's program is there. None is started. */
export const inspectAgents = (contract: Contract): Promise<Item[]> =>
  Promise.all(ROLES.map((role) => installation(contract, role)));

/** Whether a role's calls give this figure; undefined where only a call can tell. Prices turn tokens into dollars. */
function reports(contract: Contract, role: Role, adapters: AgentAdapter[], cap: "usd" | "tokens"): boolean | undefined {
  const { agent, prices } = contract[role];
  const abilities = adapters.find(({ name }) => name === agent)?.abilities;
  return abilities?.[cap] || (cap === "usd" && prices ? abilities?.tokens : abilities?.[cap]);
}

function capItem(contract: Contract, adapters: AgentAdapter[], cap: "usd" | "tokens"): Item {
  const { ok, warn, fail } = about("budget");
  const roleThat = (answer: boolean | undefined): string | undefined => {
    const role = ROLES.find((candidate) => reports(contract, candidate, adapters, cap) === answer);
    return role && `the ${role} (${contract[role].agent})`;
  };
  const [silent, unknown] = [roleThat(false), roleThat(undefined)];
  const instead = cap === "usd" ? "Give that agent `prices`, or cap tokens instead." : "Remove the cap.";
  if (silent) return fail(`budget.${cap} cannot be enforced: ${silent} does not report that figure`, instead);
  if (!unknown) return ok(`budget.${cap} can be enforced: both agents report that figure`);
  return warn(
    `budget.${cap} can be enforced only if ${unknown} reports that figure; if not, the run ends after one call`,
    "Have it write to $PROOFLOOP_USAGE_FILE, and see with `proofloop run --trial`.",
  );
}

/** Whether each cap can be enforced. Pure. */
export function inspectBudget(contract: Contract, adapters: AgentAdapter[]): Item[] {
  const { ok, warn } = about("budget");
  const { budget } = contract;
  const caps = (["usd", "tokens"] as const).filter((cap) => budget[cap] !== undefined);
  return [
    ok(
      `${counted(budget.iterations, "iteration")} and ${formatDuration(budget.time)} are enforced by Proofloop itself`,
    ),
    ...caps.map((cap) => capItem(contract, adapters, cap)),
    ...(caps.length > 0 ? [] : [warn("Nothing caps dollars or tokens", "Set budget.usd or budget.tokens.")]),
  ];
}
