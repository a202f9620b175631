// The agent that --url, --model, --api and --key-from describe.

import * as v from "valibot";
import { probeAgent } from "../agents/probe.ts";
import { AgentSchema } from "../contract/agent.ts";
import type { Contract } from "../contract/schema.ts";
import { providedByName } from "../host/registry.ts";
import { Refusal } from "../system/errors.ts";
import { agentNamed, type KnownAgent } from "./agents.ts";
import type { AgentChoice, Answers, Given } from "./answers.ts";

const FLAGS: Record<string, string> = { url: "--url", model: "--model", api: "--api", keyFrom: "--key-from" };

export const needsServer = ({ agent }: AgentChoice, agents: KnownAgent[]): boolean =>
  agents.some(({ name, abilities }) => name === agent && abilities?.endpoint);

function serverIn({ url, model, api, keyFrom }: Given): Omit<AgentChoice, "agent"> | undefined {
  if (url === undefined && (model ?? api ?? keyFrom) !== undefined)
    throw new Refusal("--model, --api and --key-from go with --url.", "Add it, or edit the contract.");
  if (url === undefined) return undefined;
  const parsed = v.safeParse(AgentSchema, { agent: "builtin", url, model, api, keyFrom });
  if (!parsed.success) throw new Refusal(`${FLAGS[v.getDotPath(parsed.issues[0]) ?? ""]} ${parsed.issues[0].message}.`);
  return { url: parsed.output.url, model: parsed.output.model, api: parsed.output.api, keyFrom };
}

/** The agents that the command line names. With --url, the maker is the built-in one unless another is named. */
export async function agentsGiven(
  given: Given,
  agents: KnownAgent[],
  root: string,
): Promise<Partial<Pick<Answers, "maker" | "checker">>> {
  const server = serverIn(given);
  const choose = async (name: string | undefined): Promise<AgentChoice | undefined> => {
    const choice = name === undefined ? undefined : await agentNamed(name, agents, root);
    return choice && needsServer(choice, agents) ? { ...choice, ...server } : choice;
  };
  const [maker, checker] = [await choose(given.maker ?? (server && "builtin")), await choose(given.checker)];
  if (server && !maker?.url && !checker?.url)
    throw new Refusal("--url is for the built-in agent, and neither role has it.", "Leave out --maker or --url.");
  return { maker, checker };
}

/** Fills in the model of a server that offers only one. One that is busy or loading is left for the run to wait for. */
export async function withModel(answers: Answers, contract: Contract): Promise<Answers> {
  const settings = [contract.maker, contract.checker].find(({ url, model }) => url && !model);
  if (!settings) return answers;
  const { member: adapter } = await providedByName("agents", settings.agent);
  const { model, failure } = await probeAgent({ adapter, settings }, contract, "model");
  if (failure?.kind === "outage" || failure?.kind === "rate-limit") return answers;
  if (failure) throw new Refusal(failure.message);
  const named = (choice: AgentChoice): AgentChoice => (choice.url ? { ...choice, model } : choice);
  return { ...answers, maker: named(answers.maker), checker: answers.checker && named(answers.checker) };
}
