import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import { measuresOf, statedChecks } from "../../contract/checks.ts";
import { CHECKS_TRAILER, checksIn, type RecordedChecks } from "../../contract/recorded-checks.ts";
import type { Contract } from "../../contract/schema.ts";
import type { Proof } from "../../ledger/events.ts";
import { readState } from "../../ledger/read.ts";
import type { Campaign } from "../../ledger/state.ts";
import { Refusal } from "../../system/errors.ts";
import { Git } from "../../system/git.ts";
import { findRepository, type Paths, pathsOfContract } from "../../system/loop-paths.ts";
import { branchOf } from "../../workspace/branch.ts";
import { historyGit } from "../../workspace/in-place/snapshot-store.ts";
import { messageOfCommit } from "../../workspace/merging/commits.ts";
import { commitOf } from "../../workspace/revisions.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";
import { candidateOf } from "../context.ts";
import { baselinesOf, proveBeside } from "../measuring/prove.ts";
import { proveAll } from "../proving/proofs.ts";
import { asProven, withoutAgents } from "./as-proven.ts";
import { type InCopyOptions, runInCopy } from "./run-in-copy.ts";

export interface Audit {
  holds: boolean;
  commit: string;
  tree: string;
  /** Whether the ledger named the commit. If not, the contract as it is now was audited. */
  fromLedger: boolean;
  /** Where the checks came from: a contract's file, or the message of a commit. */
  source: { contract: string } | { commit: string };
  /** What that message does not hold, and why. */
  leftOut: string[];
  proofs: Proof[];
  /** Criteria without a check, on which an audit says nothing. */
  unchecked: string[];
  /** Whether the contract has a `workspace.setup`. */
  setUp: boolean;
  copy?: string;
}

const NAME_A_COMMIT = "To audit a commit against the contract as it is now, name it, as in `proofloop audit HEAD`.";

/** The commit that holds the tree on which the goal was met. */
function finishedCommit(git: Git, paths: Paths, { tree, landed, baseline }: Campaign): string {
  const recorded = landed?.commit ?? baseline.head;
  const tips = [recorded, `refs/heads/${branchOf(paths.name)}`, "HEAD"].flatMap(
    (tip) => git.resolve(`${tip}^{commit}`) ?? [],
  );
  for (const tip of tips) {
    const history = git.run(["rev-list", "--max-count=1000", "--format=%T %H", tip]).split("\n");
    const line = history.find((entry) => entry.startsWith(`${tree} `));
    if (line) return line.slice(tree.length + 1);
  }
  // Bookkeeping that is committed after the work changes the tree, and no evidence.
  if (tips[0] === recorded) return recorded;
  throw new Refusal(`The campaign's commit ${recorded} is no longer in this repository.`, NAME_A_COMMIT);
}

/** Audits `revision`, or else the finished campaign, or where there is no campaign the checked-out commit. */
export async function audit(current: Contract, revision: string | undefined, options: InCopyOptions): Promise<Audit> {
  const paths = pathsOfContract(current);
  const latest = readState(paths).campaign;
  const campaign = revision === undefined ? latest : undefined;
  if (campaign && !campaign.met) throw new Refusal("The campaign has not met its goal yet.", NAME_A_COMMIT);
  if (!paths.repository && !campaign) {
    throw new Refusal("This folder is in no git repository, so only a finished campaign can be audited here.");
  }
  const source = historyGit(paths);
  const commit = campaign ? finishedCommit(source, paths, campaign) : commitOf(source, revision ?? "HEAD");
  const contract = campaign ? asProven(current, campaign, NAME_A_COMMIT) : current;
  const criteria: { id: string; check?: unknown; measure?: unknown }[] = campaign?.terms.criteria ?? contract.criteria;
  if (criteria.every(({ check, measure }) => !check && !measure) && contract.gates.length === 0) {
    throw new Refusal(
      "No criterion has a check and there is no gate, so there is no proof to run again.",
      "Ask the checker with `proofloop verify`.",
    );
  }

  // A clone has no ledger, and finds the baselines of numbers in the history.
  const hasNumbers = paths.repository && measuresOf(contract).length > 0;
  const recorded = (hasNumbers && recordedAt(source.cwd, commit)?.baselines) || new Map<string, string>();
  const baselines = new Map([...recorded, ...baselinesOf(latest)]);
  const resolved = await withoutAgents();
  using temporary = new TemporaryFolders(contract, paths, source);
  const tree = temporary.branch.treeOf(commit);
  const { proofs, directory } = await runInCopy(
    { contract, resolved, temporary, commit, since: tree, clean: true },
    options,
    async (run) => ({
      proofs: [
        ...(await proveAll(candidateOf(run))),
        ...(await proveBeside(candidateOf(run), baselines, !!campaign || recorded.size > 0)),
      ],
      directory: run.folders.proof.directory,
    }),
  );
  const unproven = criteria.filter(({ id, check }) => !check && !proofs.some(({ criterion }) => criterion === id));
  const leftOut = unproven.flatMap(({ id, measure }) =>
    measure ? `${id}, whose baseline is not in this repository or its ledger` : [],
  );
  if (proofs.length === 0)
    throw new Refusal(
      `There is no proof to run again. It leaves out ${leftOut.join("; ")}.`,
      "Compare two commits with `proofloop verify --base COMMIT`.",
    );
  return {
    holds: proofs.every(({ green }) => green),
    commit,
    tree,
    fromLedger: campaign !== undefined,
    source: { contract: relative(process.cwd(), contract.file) },
    leftOut,
    proofs,
    unchecked: unproven.flatMap(({ id, measure }) => (measure ? [] : id)),
    setUp: contract.workspace.setup !== undefined,
    copy: options.keep ? directory : undefined,
  };
}

/** The checks that the loop's latest commit in the history of `revision` passed. */
function recordedAt(root: string, revision: string): (RecordedChecks & { commit: string }) | undefined {
  const git = new Git(root);
  const pattern = `--grep=^ *${CHECKS_TRAILER}:$`;
  const commit = git.run(["rev-list", "-1", "--date-order", pattern, commitOf(git, revision)]);
  const recorded = commit ? checksIn(messageOfCommit(git, commit), commit, root) : undefined;
  return recorded && { ...recorded, commit };
}

/**
 * Audits with the checks that the history records, as a clone must where the contract was never committed. Undefined if
 * it records none, or if `found`, the contract at hand, has run here or is that of the same loop.
 */
export async function auditRecorded(
  found: Contract | undefined,
  revision: string | undefined,
  options: InCopyOptions,
): Promise<Audit | undefined> {
  const root = findRepository(process.cwd())?.root;
  if (!root || (found && readState(pathsOfContract(found)).campaign)) return undefined;
  const recorded = recordedAt(root, revision ?? "HEAD");
  if (!recorded || recorded.contract.name === found?.name) return undefined;
  const { contract, commit, leftOut } = recorded;
  if (!existsSync(dirname(contract.file)))
    throw new Refusal(
      `The checks run in ${dirname(contract.file)}, which is not there.`,
      "Check out a commit that has it.",
    );
  if (leftOut.length > 0 && statedChecks(contract).length + measuresOf(contract).length === 0)
    throw new Refusal(
      `The commit ${commit} records no check that can run here. It leaves out ${leftOut.join("; ")}.`,
      "Give the contract with --contract.",
    );
  const audited = await audit(contract, revision ?? "HEAD", options);
  return { ...audited, source: { commit }, leftOut: [...leftOut, ...audited.leftOut] };
}
