import type { Contract, Criterion } from "../../contract/schema.ts";
import { definitionOf, gateDefinition } from "../../contract/terms.ts";
import { providedByName } from "../../host/registry.ts";
import type { Proof } from "../../ledger/events.ts";
import { readState } from "../../ledger/read.ts";
import type { Campaign } from "../../ledger/state.ts";
import { Refusal } from "../../system/errors.ts";
import type { Git } from "../../system/git.ts";
import { type Paths, pathsOfContract } from "../../system/loop-paths.ts";
import { branchOf } from "../../workspace/branch.ts";
import { historyGit } from "../../workspace/in-place/snapshot-store.ts";
import { commitOf } from "../../workspace/revisions.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";
import { candidateOf } from "../context.ts";
import { proveAll } from "../proving/proofs.ts";
import { type InCopyOptions, runInCopy } from "./run-in-copy.ts";

export interface Audit {
  holds: boolean;
  commit: string;
  tree: string;
  /** Whether the ledger named the commit. If not, the contract as it is now was audited. */
  fromLedger: boolean;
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

/** The contract cut down to what the campaign proved. A check that has changed since would prove something else. */
function asProven(contract: Contract, { terms, binding }: Campaign): Contract {
  const now = new Map(contract.criteria.map((criterion) => [definitionOf(criterion, contract.goal), criterion]));
  const gates = contract.gates.filter((gate) => binding.has(gateDefinition(gate)));
  const lost = [
    ...terms.criteria
      .filter(({ check, definition }) => check && !now.has(definition))
      .map(({ id }) => `the criterion "${id}"`),
    ...terms.gates
      .filter(({ definition }) => binding.has(definition) && !gates.some((gate) => gateDefinition(gate) === definition))
      .map(({ command }) => `the gate \`${command}\``),
  ];
  if (lost.length > 0) {
    throw new Refusal(
      `The contract has changed since the goal was met, and no longer states ${lost.join(", ")} as proven.`,
      `Give the earlier contract with --contract. ${NAME_A_COMMIT}`,
    );
  }
  const criteria = terms.criteria.flatMap(({ definition }): Criterion | [] => now.get(definition) ?? []);
  return { ...contract, criteria, gates };
}

/** Audits `revision`, or else the finished campaign, or where there is no campaign the checked-out commit. */
export async function audit(current: Contract, revision: string | undefined, options: InCopyOptions): Promise<Audit> {
  const paths = pathsOfContract(current);
  const campaign = revision === undefined ? readState(paths).campaign : undefined;
  if (campaign && !campaign.met) throw new Refusal("The campaign has not met its goal yet.", NAME_A_COMMIT);
  if (!paths.repository && !campaign) {
    throw new Refusal("This folder is in no git repository, so only a finished campaign can be audited here.");
  }
  const source = historyGit(paths);
  const commit = campaign ? finishedCommit(source, paths, campaign) : commitOf(source, revision ?? "HEAD");
  const contract = campaign ? asProven(current, campaign) : current;
  const criteria: Pick<Criterion, "id" | "check">[] = campaign?.terms.criteria ?? contract.criteria;
  const unchecked = criteria.filter(({ check }) => !check).map(({ id }) => id);
  if (unchecked.length === criteria.length && contract.gates.length === 0) {
    throw new Refusal(
      "No criterion has a check and there is no gate, so there is no proof to run again.",
      "Ask the checker with `proofloop verify`.",
    );
  }

  // A reviewer need not have the campaign's agents, so the adapter that is always there stands in.
  const { member: idle } = await providedByName("agents", "command");
  const resolved = { adapters: { maker: idle, checker: idle }, rubrics: [], plugins: [] };
  using temporary = new TemporaryFolders(contract, paths, source);
  const tree = temporary.branch.treeOf(commit);
  const { proofs, directory } = await runInCopy(
    { contract, resolved, temporary, commit, since: tree, clean: true },
    options,
    async (run) => ({
      proofs: await proveAll(candidateOf(run)),
      directory: run.folders.proof.directory,
    }),
  );
  return {
    holds: proofs.every(({ green }) => green),
    commit,
    tree,
    fromLedger: campaign !== undefined,
    proofs,
    unchecked,
    setUp: contract.workspace.setup !== undefined,
    copy: options.keep ? directory : undefined,
  };
}
