// The short way: a contract from a goal alone.
import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { findContract } from "../contract/find.ts";
import { readContract } from "../contract/load.ts";
import type { Contract } from "../contract/schema.ts";
import { preflight } from "../loop/preflight.ts";
import { formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { agentNamed, knownAgents } from "./agents.ts";
import type { Answers, Given } from "./answers.ts";
import { type Draft, draftContract, freePlace } from "./new-contract.ts";
import { examine, inferAnswers, type ProjectFacts } from "./propose.ts";

export interface Proposal extends Draft {
  answers: Answers;
  facts: ProjectFacts;
}

async function differences(contract: Contract, given: Given): Promise<string[]> {
  const root = dirname(contract.file);
  const agents = await knownAgents(root);
  const isSameAgent = async (role: "maker" | "checker"): Promise<boolean> => {
    if (given[role] === undefined) return true;
    const [wanted, held] = [await agentNamed(given[role], agents, root), contract[role]];
    return wanted.agent === held.agent && (!wanted.command || wanted.command === formatCommand(held.command ?? ""));
  };
  const same = {
    goal: given.goal?.replace(/\r\n?/g, "\n").trim() === contract.goal,
    check: !given.check || contract.criteria.some(({ check = "" }) => formatCommand(check) === given.check?.trim()),
    failsIf: !given.failsIf || contract.criteria.some(({ failsIf }) => failsIf === given.failsIf?.trim()),
    maker: await isSameAgent("maker"),
    checker: await isSameAgent("checker"),
  };
  return Object.entries(same).flatMap(([key, isSame]) => (isSame ? [] : [key]));
}

/** The contract that is there already. The same command line carries it on; any other is refused, never ignored. */
export async function existingContract(
  cwd: string,
  named: string | undefined,
  given: Given,
): Promise<Contract | undefined> {
  const file = named !== undefined && !existsSync(resolve(cwd, named)) ? undefined : findContract(cwd, named);
  if (!file) return undefined;
  const contract = readContract(file);
  const different = await differences(contract, given);
  if (different.length === 0) return contract;
  throw new Refusal(
    `${relative(cwd, file)} already exists, with another ${different.join(" and ")}.`,
    "Run it without --goal, edit it, or give the new loop a file of its own with --contract.",
  );
}

/** A contract that can run here. Nothing is written. */
export async function proposeContract(cwd: string, named: string | undefined, given: Given): Promise<Proposal> {
  const file = freePlace(cwd, named);
  const facts = await examine(dirname(file));
  const answers = await inferAnswers(facts, given);
  if (given.maker === undefined && !facts.agents.some(({ installed }) => installed)) {
    const programs = facts.agents.flatMap(({ program }) => program ?? []);
    throw new Refusal(
      `No agent is installed: none of ${programs.join(", ")} is on PATH.`,
      "Install one, or give any program's command line with --maker.",
    );
  }
  const draft = draftContract(answers, file);
  await preflight(draft.contract);
  return { ...draft, answers, facts };
}
