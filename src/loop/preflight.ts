import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Rubric } from "proofloop/sdk";
import { fromProject } from "../agents/launch.ts";
import type { Agents } from "../agents/resolve.ts";
import { requireAgent, requireAgents } from "../agents/resolve.ts";
import type { AgentSettings } from "../contract/agent.ts";
import { measuresOf, rubricsOf, statedChecks } from "../contract/checks.ts";
import type { Contract } from "../contract/schema.ts";
import type { PluginIdentity } from "../host/members.ts";
import { detectingPlugins, providedByName } from "../host/registry.ts";
import { argvOf, formatCommand, stepsOf } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { Git } from "../system/git.ts";
import { isPath, which } from "../system/processes/which.ts";
import { requireUnmasked } from "./masks.ts";
import { requirePlugins } from "./required-plugins.ts";

export interface ResolvedPlugins extends Pick<Agents, "adapters" | "fallbacks"> {
  rubrics: Rubric[];
  /** With the agent of `maker.escalate` as the maker. */
  escalation?: Agents;
  /** Likewise with the contract's `planner`. */
  planner?: Agents;
  plugins: PluginIdentity[];
}

export const missingCheck = (command: string, said: string): Refusal =>
  new Refusal(
    `The check \`${command}\` cannot be run: ${said}`,
    "Install what it needs, or correct the command in the contract.",
  );

async function requireChecks(contract: Contract): Promise<void> {
  const project = dirname(contract.file);
  for (const command of [...statedChecks(contract).map(({ check }) => check), ...measuresOf(contract)]) {
    const program = (await stepsOf(command))[0]?.[0] ?? "";
    // A path may be made by the workspace's set-up. The baseline finds out.
    if (!isPath(program) && !which(program, project))
      throw missingCheck(formatCommand(command), `${program} is not on PATH.`);
  }
  for (const holdout of contract.criteria.flatMap(({ holdout }) => (holdout ? [holdout] : []))) {
    const [program = ""] = fromProject(await argvOf(holdout), contract);
    if (!which(program, project))
      throw missingCheck(formatCommand(holdout), `${program} is missing or not executable.`);
  }
}

/** Finds the plugins that the contract names, and refuses what cannot work. Changes nothing. */
export async function preflight(contract: Contract): Promise<ResolvedPlugins> {
  new Git(dirname(contract.file)).requireVersion();
  await requirePlugins(contract);
  await requireChecks(contract);
  await requireUnmasked(contract);
  const absent = contract.context.find((path) => !existsSync(resolve(dirname(contract.file), path)));
  if (absent)
    throw new Refusal(`The context file ${absent} does not exist.`, "Create it, or take it out of `context`.");

  const { plugins, ...agents } = await requireAgents(contract);
  const inMakersPlace = async (maker: AgentSettings | undefined): Promise<Agents | undefined> => {
    if (!maker) return undefined;
    const found = await requireAgents({ ...contract, maker });
    plugins.push(...found.plugins);
    // The first maker stays in it, so that its key is kept from this agent's commands too.
    const replaced = { ...contract, maker, firstMaker: contract.maker };
    return { contract: replaced, ...found };
  };
  if (contract.planner) await requireAgent(contract, "planner", contract.planner);
  const [escalation, planner] = [await inMakersPlace(contract.maker.escalate), await inMakersPlace(contract.planner)];
  const names = new Set([...contract.criteria, ...(contract.intake ? [contract.intake] : [])].flatMap(rubricsOf));
  const rubrics = await Promise.all([...names].map((name) => providedByName("rubrics", name)));
  return {
    ...agents,
    escalation,
    planner,
    rubrics: rubrics.map(({ member }) => member),
    plugins: [...new Set([...plugins, ...rubrics.map(({ plugin }) => plugin), ...(await detectingPlugins())])],
  };
}
