// The short way: a contract from a goal alone.

import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gateOf } from "../contract/checks.ts";
import { DEFAULT_NAME } from "../contract/find.ts";
import { loadContract, readContract } from "../contract/load.ts";
import { contractFileOf, contractsIn, loopsAround } from "../contract/loops.ts";
import { measureOf } from "../contract/measure.ts";
import type { Contract } from "../contract/schema.ts";
import { preflight } from "../loop/preflight.ts";
import { formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { knownAgents } from "./agents.ts";
import type { Answers, Given } from "./answers.ts";
import { freeLoopName } from "./loop-name.ts";
import { measureFrom } from "./measure.ts";
import { agentsGiven, withModel } from "./model-server.ts";
import { type Draft, draftContract, freePlace } from "./new-contract.ts";
import { examine, inferAnswers, type ProjectFacts } from "./propose.ts";

export interface Proposal extends Draft {
  answers: Answers;
  facts: ProjectFacts;
}

async function differences(contract: Contract, given: Given): Promise<string[]> {
  const root = dirname(contract.file);
  const agents = await knownAgents(root);
  const chosen = await agentsGiven(given, agents, root);
  const isSameAgent = (role: "maker" | "checker"): boolean => {
    const [wanted, held] = [chosen[role], contract[role]];
    if (!wanted) return true;
    const isSameServer = (["url", "model", "api", "keyFrom"] as const).every(
      (key) => !wanted[key] || wanted[key] === held[key],
    );
    return (
      isSameServer &&
      wanted.agent === held.agent &&
      (!wanted.command || wanted.command === formatCommand(held.command ?? ""))
    );
  };
  const number = measureFrom(given);
  const same = {
    goal: given.goal?.replace(/\r\n?/g, "\n").trim() === contract.goal,
    check:
      !given.check ||
      (number ? contract.gates.map(gateOf) : contract.criteria).some(
        ({ check = "" }) => formatCommand(check) === given.check?.trim(),
      ),
    measure:
      !number || contract.criteria.some((criterion) => isDeepStrictEqual(measureOf(criterion), measureOf(number))),
    failsIf: !given.failsIf || contract.criteria.some(({ failsIf }) => failsIf === given.failsIf?.trim()),
    maker: isSameAgent("maker"),
    checker: isSameAgent("checker"),
  };
  return Object.entries(same).flatMap(([key, isSame]) => (isSame ? [] : [key]));
}

/** The contracts around `cwd`, the latest first. One that cannot be read is passed over, unless it may be that of `goal`. */
function contractsAround(cwd: string, goal = ""): Contract[] {
  const loops = loopsAround(cwd);
  const names = loops ? [loops.latest, ...loops.contracts] : [];
  const files = [
    ...names.map((name) => join(loops?.folder ?? cwd, name)),
    ...contractsIn(cwd).map((name) => join(cwd, name)),
  ];
  return [...new Set(files)].flatMap((file) => {
    try {
      return readContract(file);
    } catch (error) {
      if (error instanceof Refusal && !readText(file).includes(goal.trim())) return [];
      throw error;
    }
  });
}

/** The contract that this command line wrote earlier, and now carries on. A named one that says something else is refused. */
export async function existingContract(
  cwd: string,
  named: string | undefined,
  given: Given,
): Promise<Contract | undefined> {
  if (named === undefined) {
    for (const contract of contractsAround(cwd, given.goal))
      if ((await differences(contract, given)).length === 0) return contract;
    return undefined;
  }
  if (!existsSync(resolve(cwd, named))) return undefined;
  const contract = loadContract(cwd, named);
  const different = await differences(contract, given);
  if (different.length === 0) return contract;
  throw new Refusal(
    `${relative(cwd, contract.file)} already exists, with another ${different.join(" and ")}.`,
    "Leave out --goal to run it as it is, or --contract to start a new loop.",
  );
}

/** A contract that can run here. Beside another loop it gets a name and a file of its own. Nothing is written. */
export async function proposeContract(cwd: string, named: string | undefined, given: Given): Promise<Proposal> {
  const isFurther = named === undefined && loopsAround(cwd) !== undefined;
  const taken = isFurther ? contractsAround(cwd, given.goal).map(({ name }) => name) : [];
  const name = isFurther ? freeLoopName(cwd, given.goal ?? "", [DEFAULT_NAME, ...taken]) : undefined;
  const file = freePlace(cwd, name ? contractFileOf(name) : named);
  const facts = await examine(dirname(file));
  const inferred = { ...(await inferAnswers(facts, given)), name };
  if ((given.maker ?? given.url) === undefined && !facts.agents.some(({ installed }) => installed)) {
    const programs = facts.agents.flatMap(({ program }) => program ?? []);
    throw new Refusal(
      `No agent is installed: none of ${programs.join(", ")} is on PATH.`,
      "Install one, name a model server with --url, or give any program's command line with --maker.",
    );
  }
  const answers = await withModel(inferred, draftContract(inferred, file).contract);
  const draft = draftContract(answers, file);
  await preflight(draft.contract);
  return { ...draft, answers, facts };
}
