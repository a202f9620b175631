import * as v from "valibot";
import { KeyVariable, ServerUrl } from "../../contract/agent.ts";
import type { KnownAgent } from "../agents.ts";
import type { AgentChoice, Answers, Given } from "../answers.ts";
import { agentsGiven, needsServer } from "../model-server.ts";
import type { ProjectFacts } from "../propose.ts";
import { askOne, askText, type Choice } from "./ask.ts";

function choiceOf({ name, program, installed, abilities }: KnownAgent): Choice<KnownAgent["name"]> {
  const needs = abilities?.endpoint ? "needs only a model server" : "a program that you name";
  return { value: name, label: name, hint: program ? (installed ? "installed" : `${program} is not on PATH`) : needs };
}

const problemBy = (schema: v.GenericSchema) => (answer: string) => {
  const { issues } = v.safeParse(schema, answer);
  return issues && `It ${issues[0].message}.`;
};

async function askServer(agent: string): Promise<AgentChoice> {
  const url = await askText("Where is the model server?", { problem: problemBy(ServerUrl) });
  const api = await askOne<"anthropic" | undefined>("Which API does it speak?", [
    { value: undefined, label: "OpenAI's chat completions" },
    { value: "anthropic", label: "Anthropic's Messages" },
  ]);
  const model = await askText("Which model, if it offers several?", { fallback: "" });
  const keyFrom = await askText("Which variable holds its key?", { fallback: "", problem: problemBy(KeyVariable) });
  return { agent, url, api, model: model || undefined, keyFrom: keyFrom || undefined };
}

async function completed(agent: string, agents: KnownAgent[]): Promise<AgentChoice> {
  if (agents.find(({ name }) => name === agent)?.program) return { agent };
  if (needsServer({ agent }, agents)) return askServer(agent);
  return { agent, command: await askText("Which command starts it?") };
}

export async function askAgents(
  { agents, root }: ProjectFacts,
  given: Given,
): Promise<Pick<Answers, "maker" | "checker">> {
  const [choices, named] = [agents.map(choiceOf), await agentsGiven(given, agents, root)];
  const maker =
    named.maker ?? (await completed(await askOne("The maker: which agent does the work?", choices), agents));
  if (named.checker) return { maker, checker: named.checker };
  const same = { value: "", label: "The maker's agent, in a separate call" };
  const other = await askOne("The checker: which agent tries to refute it?", [same, ...choices]);
  return { maker, checker: other ? await completed(other, agents) : undefined };
}
