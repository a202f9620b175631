import type { AgentAdapter } from "proofloop/sdk";
import { provided } from "../host/registry.ts";
import { argvOf } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { which } from "../system/processes/which.ts";
import { didYouMean } from "../system/suggest.ts";
import type { AgentChoice } from "./answers.ts";

export interface KnownAgent extends Pick<AgentAdapter, "name" | "program" | "abilities"> {
  installed: boolean;
}

/** Every adapter, those whose program is on PATH first. Starts none of them. */
export async function knownAgents(root: string): Promise<KnownAgent[]> {
  return (await provided("agents"))
    .map(({ member: { name, program, abilities } }) => ({
      name,
      program,
      abilities,
      installed: !!program && !!which(program, root),
    }))
    .sort((a, b) => Number(b.installed) - Number(a.installed));
}

/** Reads an adapter's name, the name of its program, or the command line of any other program. */
export async function agentNamed(text: string, agents: KnownAgent[], root: string): Promise<AgentChoice> {
  const word = text.trim().toLowerCase();
  const known = agents.find(({ name, program }) => name === word || program === word);
  if (known) return { agent: known.name };
  const [program = ""] = await argvOf(text);
  if (which(program, root)) return { agent: "command", command: text.trim() };
  const names = agents.map(({ name }) => name);
  throw new Refusal(
    `"${text}" is neither an agent nor a program that can be started. ${didYouMean(word, names)}`,
    `Name one of ${names.join(", ")}, or give a program's command line.`,
  );
}

/** Whether every one of `choices` is known to report this figure, so that a cap on it holds. */
export const allReport = (figure: "usd" | "tokens", choices: AgentChoice[], agents: KnownAgent[]): boolean =>
  choices.every(({ agent }) => agents.find(({ name }) => name === agent)?.abilities?.[figure] === true);
