// The agents that a contract names, and whether they can do what it asks.
import { dirname } from "node:path";
import type { AgentAdapter, Role } from "proofloop/sdk";
import type { AgentSettings } from "../contract/agent.ts";
import type { Contract } from "../contract/schema.ts";
import type { PluginIdentity, Provided } from "../host/members.ts";
import { providedByName } from "../host/registry.ts";
import type { Ending } from "../ledger/events.ts";
import { Refusal } from "../system/errors.ts";
import { which } from "../system/processes/which.ts";
import { blindSpot } from "./cost.ts";
import { type Agent, launchOf } from "./launch.ts";

export interface Agents {
  contract: Contract;
  adapters: Record<Role, AgentAdapter>;
  fallbacks?: Partial<Record<Role, AgentAdapter>>;
}

const ROLES: Role[] = ["maker", "checker"];

const isInherited = (contract: Contract, role: Role): boolean =>
  role === "checker" && contract.checker === contract.maker;

export async function requireAgent(
  contract: Contract,
  named: Role | "planner",
  settings: AgentSettings,
): Promise<Provided<AgentAdapter>> {
  const role = named === "planner" ? "maker" : named;
  const [provided, directory] = [await providedByName("agents", settings.agent), dirname(contract.file)];
  const key = settings === contract[named] ? named : `${named}.fallback`;
  const flag = settings.args?.find((arg) => provided.member.permissionFlags?.includes(arg.split("=")[0] ?? ""));
  if (flag && isInherited(contract, role))
    throw new Refusal(
      `The checker would inherit ${flag} from the maker's args, and might be able to write.`,
      `Name the checker in the contract, as in \`checker: { agent: ${settings.agent} }\`.`,
    );
  const { command, env } = await launchOf(provided.member, contract, { role, prompt: "", directory }, settings);
  const [program = ""] = command;
  if (which(program, directory, { ...process.env, ...env })) return provided;
  throw new Refusal(
    `The ${named}'s program ${program} is missing or not executable.`,
    `Install it, or correct \`${key}\` in the contract. \`proofloop agents\` lists what is installed.`,
  );
}

/** Finds every agent that the contract names, and refuses one that cannot be started. */
export async function requireAgents(
  contract: Contract,
): Promise<Omit<Agents, "contract"> & { plugins: PluginIdentity[] }> {
  const plugins: PluginIdentity[] = [];
  const find = async (role: Role, settings: AgentSettings): Promise<AgentAdapter> => {
    const { member, plugin } = await requireAgent(contract, role, settings);
    plugins.push(plugin);
    return member;
  };
  const adapters = { maker: await find("maker", contract.maker), checker: await find("checker", contract.checker) };
  const fallbacks: Agents["fallbacks"] = {};
  for (const role of ROLES) {
    const { fallback } = contract[role];
    if (fallback) fallbacks[role] = await find(role, fallback);
  }
  return { adapters, fallbacks, plugins };
}

/** A role's agent, and its fallback if it has one. */
export function agentsOf({ contract, adapters, fallbacks }: Agents, role: Role): [Agent, ...Agent[]] {
  const [settings, adapter] = [contract[role].fallback, fallbacks?.[role]];
  return [
    { adapter: adapters[role], settings: contract[role] },
    ...(adapter && settings ? [{ adapter, settings }] : []),
  ];
}

/** Why no agent may be called at all: one of them is known not to report what a cap counts. */
export function unenforceableCap(agents: Agents): Ending | undefined {
  const spots = ROLES.filter((role) => !isInherited(agents.contract, role)).flatMap((role) =>
    agentsOf(agents, role).flatMap(
      ({ adapter: { name, abilities = {} }, settings }, index) =>
        blindSpot(agents.contract.budget, index ? `${role}.fallback` : role, name, abilities, settings.prices) ?? [],
    ),
  );
  return spots.length > 0 ? { reason: "needs-human", detail: spots.join("\n") } : undefined;
}
