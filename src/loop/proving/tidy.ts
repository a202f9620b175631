// Keeps the workspace at the tree that the ledger knows, after checks and checkers have run in it.
import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { scopeViolations } from "../../guard/scope.ts";
import { namedLike } from "../../workspace/trees/output-names.ts";
import type { Change } from "../../workspace/trees/trees.ts";
import { campaignOf, type Run } from "../context.ts";

/** Undoes an edit of the contract, if there was one, and keeps the edited file under a ref. */
export function undoContractEdit({ contract, pinnedContract, paths, workspace, ledger }: Run): boolean {
  if (pinnedContract.isIntact()) return false;
  // Beside a worktree the checkout stays the user's, and so does an edit there. The next run takes it up.
  if (workspace.record.isolation === "worktree") return false;
  const edited = workspace.trees.including(workspace.headTree(), [paths.prefix + basename(contract.file)]);
  ledger.record({ type: "kept", ref: workspace.keep(edited, "contract"), summary: "The edited contract" });
  pinnedContract.putBack();
  return true;
}

/** Puts the files back to `tree`, and records where what was there instead is kept. */
export function putBack({ workspace, ledger }: Run, tree: string, label: string, summary: string): void {
  const ref = workspace.restore(tree, label);
  if (ref) ledger.record({ type: "kept", ref, summary });
}

const isEmpty = ({ workspace }: Run, path: string): boolean => lstatSync(join(workspace.git.cwd, path)).size === 0;

/**
 * Those of a maker's changes that only come from running a check. A check may also leave an empty file merely by opening
 * it, as with a database. If filling such a file is all that the maker did, that is its work from now on.
 */
export function byproductsAmong(run: Run, changes: Change[]): Set<string> {
  const { created, empty, rewritten } = run.ledger.state.byproducts;
  const isOutput = namedLike(created);
  const written = changes.flatMap(({ path, status }) => (status === "added" && isOutput(path) ? path : []));
  const filled =
    written.length < changes.length ? [] : written.filter((path) => empty.has(path) && !isEmpty(run, path));
  if (filled.length > 0) run.ledger.record({ type: "byproducts", created: [], rewritten: [], filled });
  // Running the check is no violation, though it rewrites a file that the maker may not change.
  const offLimits = changes
    .map(({ path }) => path)
    .filter((path) => rewritten.has(path) && scopeViolations([path], run.contract, run.paths.prefix).length > 0);
  return new Set([...written.filter((path) => !filled.includes(path)), ...offLimits]);
}

/** Takes what the checks wrote out of the tree, and notes the paths, since a maker that runs a check writes them too. */
export function sweepAfterChecks(run: Run): void {
  const { workspace, ledger } = run;
  const { tree } = campaignOf(run);
  undoContractEdit(run);
  const written = workspace.trees.changes(tree, workspace.disk.latest());
  if (written.length === 0) return;
  const unknown = (added: boolean, known: Set<string>): string[] =>
    written.filter(({ path, status }) => (status === "added") === added && !known.has(path)).map(({ path }) => path);
  const created = unknown(true, ledger.state.byproducts.created);
  const rewritten = unknown(false, ledger.state.byproducts.rewritten);
  const empty = created.filter((path) => isEmpty(run, path));
  if (created.length + rewritten.length > 0) ledger.record({ type: "byproducts", created, rewritten, empty });
  putBack(run, tree, "check-output", "What the checks wrote");
}
