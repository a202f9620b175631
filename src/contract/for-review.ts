import { join } from "node:path";
import * as v from "valibot";
import { Refusal } from "../system/errors.ts";
import { didYouMean } from "../system/suggest.ts";
import { Council } from "./council.ts";
import { CONTRACT_FILE, findContract } from "./find.ts";
import { loadContract } from "./load.ts";
import { parseContract } from "./parse.ts";
import type { Contract, Criterion } from "./schema.ts";

export interface ReviewSettings {
  contract?: string;
  criterion?: string;
  /** Takes the place of the contract's criteria, and of the whole contract if there is none. */
  claim?: string;
  check?: string;
  rubric?: string;
  agent?: string;
  model?: string;
  /** Lenses with commas between them, or `all`. */
  council?: string;
}

function fromClaim(cwd: string, { claim = "", check, agent = "command" }: ReviewSettings): Contract {
  if (!claim.trim()) throw new Refusal("--claim needs a value.");
  const criterion = { id: "claim", claim, check, failsIf: check ? undefined : "The work does not bear the claim out." };
  const text = `---\n${JSON.stringify({ criteria: [criterion], maker: { agent } })}\n---\n${claim}\n`;
  return parseContract(text, join(cwd, CONTRACT_FILE), "the command line");
}

function chosen({ criteria }: Contract, id: string | undefined): Criterion[] {
  if (criteria.length === 0)
    throw new Refusal("The contract has no criteria of its own.", "Say what to verify with --claim.");
  const found = criteria.filter((criterion) => id === undefined || criterion.id === id);
  if (found.length > 0) return found.map((criterion) => ({ ...criterion, needs: [] }));
  const ids = criteria.map((criterion) => criterion.id);
  throw new Refusal(`There is no criterion "${id}". ${didYouMean(id ?? "", ids)} The criteria are: ${ids.join(", ")}.`);
}

function lensesOf(text: string): Criterion["council"] {
  const names = text.split(",").map((name) => name.trim().toLowerCase());
  const parsed = v.safeParse(Council, names.includes("all") || names);
  if (parsed.success) return parsed.output;
  const known = v.parse(Council, true)?.join(", ");
  throw new Refusal(
    `--council takes "all", or lenses with commas between them, not "${text}".`,
    `The lenses are: ${known}.`,
  );
}

/** The contract that `verify` works from: the project's, with whatever the command line says instead. */
export function contractForReview(cwd: string, settings: ReviewSettings): Contract {
  const { claim, check, criterion, rubric, agent, model, council } = settings;
  if (claim === undefined && check !== undefined) throw new Refusal("--check needs the --claim that it proves.");
  if (claim !== undefined && criterion !== undefined) throw new Refusal("Give --claim or --criterion, not both.");
  const present = findContract(cwd, settings.contract) !== undefined;
  if (!present && (claim === undefined || agent === undefined)) {
    throw new Refusal(
      `There is no ${CONTRACT_FILE} in ${cwd} or above.`,
      'Without one, say what to verify and who does it, as in --claim "Refunds are never paid twice." --agent claude-code.',
    );
  }
  const contract = present ? loadContract(cwd, settings.contract) : fromClaim(cwd, settings);
  const { criteria, goal } =
    claim === undefined ? { ...contract, criteria: chosen(contract, criterion) } : fromClaim(cwd, settings);
  const checker = agent === undefined || agent === contract.checker.agent ? contract.checker : { agent };
  const lenses = council === undefined ? undefined : lensesOf(council);
  const withModel = { ...checker, model: model ?? checker.model };
  return {
    ...contract,
    goal,
    // A checker that the contract does not name is known by being the same object as the maker.
    maker: checker === contract.maker ? withModel : contract.maker,
    checker: withModel,
    criteria: criteria.map((own) => ({ ...own, rubric: rubric ?? own.rubric, council: lenses ?? own.council })),
  };
}
