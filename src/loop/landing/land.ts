import { announce } from "../../agents/activity.ts";
import { type CriterionState, criterionStates } from "../../ledger/criterion-state.ts";
import type { Proof } from "../../ledger/events.ts";
import type { Campaign } from "../../ledger/state.ts";
import { fingerprintOf } from "../../prove/failure.ts";
import { oneLine } from "../../system/text.ts";
import { commitTree } from "../../workspace/commit.ts";
import { campaignOf, type Run } from "../context.ts";
import { inspect, weakenings } from "../guarding/inspect.ts";
import { proveAll, proveForDrift } from "../proving/checks.ts";
import { putBack, undoContractEdit } from "../proving/tidy.ts";
import { tryRewrite } from "./rewrite.ts";

/** A hook that rewrites files gets this many tries to settle. */
const ROUNDS = 3;

/** The criteria whose verified work waits to be committed. One that was met without any work vouches for nobody else's. */
function verifiedWork(states: CriterionState[], { open, unlandedWork, tree }: Campaign): CriterionState[] {
  const met = states.filter(({ status }) => status === "met");
  if (met.length === states.length) return met;
  // A commit would hold the refuted work too.
  if (unlandedWork?.refuted && unlandedWork.from !== tree) return [];
  return met.filter(({ id, history }) => history.attempts > 0 || id === open?.criterion);
}

function messageFor(criteria: CriterionState[], tree: string): string {
  const subject = oneLine(criteria.map(({ claim }) => claim).join(" "), 72).replace(/\.$/, "");
  const lines = criteria.map(
    ({ id, check }) => `Criterion "${id}": ${check ? `proven by \`${oneLine(check)}\` and ` : ""}verified.`,
  );
  return `${subject}\n\n${lines.join("\n")}\n\nProofloop-Tree: ${tree}\n`;
}

/** Guards and proves a tree that a hook made. A hook runs the project's scripts, which the maker may have edited. */
async function faultOfHook(run: Run, before: Map<string, Proof>): Promise<string | undefined> {
  const inspection = await inspect(run);
  const proofs = await proveAll(run);
  const fair = inspection.violations.length === 0 && (await weakenings(run, inspection, proofs, before)).length === 0;
  if (fair && (await proveForDrift(run, before, proofs)).length === 0) return undefined;
  return "The commit hook rewrote files, and that broke a check or weakened it.";
}

/** Removes the files that `found` has and `meant` lacks: what a hook leaves lying about is no part of the work. */
function withoutLitter(run: Run, found: string, meant: string): string {
  const { trees } = run.workspace;
  const litter = trees.changes(meant, found).flatMap(({ path, status }) => (status === "added" ? path : []));
  const tree = trees.mix(found, meant, litter);
  if (tree !== found) putBack(run, tree, "hook", "What the commit hook wrote");
  return tree;
}

/** Why the work could not be committed, or undefined once it is. */
async function commit(run: Run, criteria: CriterionState[]): Promise<string | undefined> {
  const { workspace, ledger, contract, signal } = run;
  const head = workspace.head();
  for (let round = 1; round <= ROUNDS; round++) {
    const proven = campaignOf(run).tree;
    let landed = false;
    try {
      const limits = { timeoutMs: contract.budget.checkTime, signal };
      const { refusal, hooked } = await workspace.exposed(async () => {
        using _step = announce(run, "committing, through the project's hooks");
        return await commitTree(workspace, proven, messageFor(criteria, proven), limits);
      });
      undoContractEdit(run);
      const committed = refusal === undefined ? workspace.headTree() : undefined;
      const tree = withoutLitter(run, hooked ? workspace.disk.snapshot() : proven, committed ?? proven);
      const fault =
        tree !== proven &&
        (await tryRewrite(run, {
          tree,
          by: "hook",
          faultOf: (before) => faultOfHook(run, before),
          takeBack: () => putBack(run, proven, "hook", "What the commit hook wrote"),
        }));
      if (fault) return fault;
      landed = committed === tree;
      if (landed)
        ledger.record({ type: "landed", criteria: criteria.map(({ id }) => id), commit: workspace.head(), tree });
      if (landed || tree === workspace.git.run(["rev-parse", `${head}^{tree}`])) return undefined;
      signal.throwIfAborted();
      if (tree === proven)
        return refusal ?? "The commit hook changed what was committed, so the commit was taken back.";
    } finally {
      if (!landed) workspace.returnTo(head);
    }
  }
  return "The commit hook rewrites files every time that it runs.";
}

/** Commits the current tree if it holds verified work, and makes sure that the commit holds the proven tree. */
export async function land(run: Run): Promise<void> {
  const campaign = campaignOf(run);
  const criteria = verifiedWork(criterionStates(run.ledger.state), campaign);
  if (run.trial || criteria.length === 0 || campaign.tree === run.workspace.headTree()) return;
  const summary = await commit(run, criteria);
  if (summary)
    run.ledger.record({ type: "land-refused", tree: campaign.tree, summary, fingerprint: fingerprintOf(summary) });
}
