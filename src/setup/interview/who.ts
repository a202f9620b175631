import { agentNamed, type KnownAgent } from "../agents.ts";
import type { AgentChoice, Answers, Given } from "../answers.ts";
import type { ProjectFacts } from "../propose.ts";
import { askOne, askText, type Choice } from "./ask.ts";

const choiceOf = ({ name, program, installed }: KnownAgent): Choice<KnownAgent["name"]> => ({
  value: name,
  label: name,
  hint: program ? (installed ? "installed" : `${program} is not on PATH`) : "a program that you name",
});

async function completed(agent: string, agents: KnownAgent[]): Promise<AgentChoice> {
  if (agents.find(({ name }) => name === agent)?.program) return { agent };
  return { agent, command: await askText("Which command starts it?") };
}

export async function askAgents(
  { agents, root }: ProjectFacts,
  given: Given,
): Promise<Pick<Answers, "maker" | "checker">> {
  const choices = agents.map(choiceOf);
  const maker = given.maker
    ? await agentNamed(given.maker, agents, root)
    : await completed(await askOne("The maker: which agent does the work?", choices), agents);
  if (given.checker) return { maker, checker: await agentNamed(given.checker, agents, root) };
  const same = { value: "", label: "The maker's agent, in a separate call" };
  const other = await askOne("The checker: which agent tries to refute it?", [same, ...choices]);
  return { maker, checker: other ? await completed(other, agents) : undefined };
}
