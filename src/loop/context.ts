import type { Rubric } from "proofloop/sdk";
import type { ContractFile } from "../contract/contract-file.ts";
import type { Contract } from "../contract/schema.ts";
import type { Check } from "../prove/checks.ts";
import type { Folders } from "../workspace/folders.ts";
import type { Caller } from "./calls/caller.ts";
import type { Checker } from "./checking.ts";
import type { Journal } from "./journal.ts";
import { campaignOf } from "./journal.ts";
import type { Lander } from "./landing/publish.ts";
import type { Prover } from "./proving/candidate.ts";
import { Candidate } from "./proving/candidate.ts";

/** All that a run works with. Only the files that give the order of the steps take it whole. */
export interface Run {
  /** With the criteria from intake, and as the user has since lowered its budget. */
  contract: Contract;
  readonly contractFile: ContractFile;
  readonly journal: Journal;
  readonly folders: Folders;
  readonly caller: Caller;
  /** Calls the agent of `maker.escalate`. */
  readonly escalation?: Caller;
  /** Calls the contract's `planner`, if it names one. */
  readonly planner?: Caller;
  readonly rubrics: Rubric[];
  /** Nothing lands. */
  trial?: boolean;
}

export const proverOf = ({ contract, journal, folders }: Run): Prover => ({
  contract,
  journal,
  branch: folders.branch,
  folder: folders.proof,
});

/** The campaign's tree, to be proven against its pinned judge. */
export const candidateOf = (run: Run, checks?: Check[]): Candidate =>
  new Candidate(proverOf(run), campaignOf(run.journal), checks);

export const checkerOf = ({ contract, journal, folders, caller, rubrics }: Run): Checker => ({
  contract,
  journal,
  caller,
  rubrics,
  scratch: folders.scratch,
  trees: folders.branch.trees,
});

export const landerOf = (run: Run): Lander => ({
  ...proverOf(run),
  committing: run.folders.committing,
  inPlace: run.folders.inPlace,
});
