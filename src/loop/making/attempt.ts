// From what a maker left in the workspace to one tree, and back again if that tree is rejected.
import { basename } from "node:path";
import type { Call } from "../../agents/process.ts";
import { readQuestion } from "../../agents/reply.ts";
import { CONTRACT_EDITED, scopeViolations } from "../../guard/scope.ts";
import type { Payloads } from "../../ledger/events.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import { markSecrets } from "../../system/secret-marks.ts";
import { secretsOf } from "../../system/secrets.ts";
import { plain } from "../../system/text.ts";
import { reclaim } from "../../workspace/reclaim.ts";
import { wordsIn } from "../../workspace/trees/blobs.ts";
import { forgetCompiled } from "../../workspace/trees/compiled.ts";
import type { Run } from "../context.ts";
import { mendSeal } from "../guarding/sealing.ts";
import { readLessons } from "../memory/lesson.ts";
import { byproductsAmong, putBack, undoContractEdit } from "../proving/tidy.ts";
import { flattenRepositories } from "./nested.ts";

const FILES_RECORDED = 50;

/** Takes the branch back from an agent, and records where the commits that it made are kept. */
export function reclaimBranch(run: Run, position: Pick<OpenIteration, "head" | "baseTip">): void {
  for (const ref of reclaim(run.workspace, position))
    run.ledger.record({ type: "kept", ref, summary: "The agent's own commits" });
}

/** The files as the maker left them. If it changed the ignore rules, they hold what either set of rules lets through. */
async function filesLeft(
  run: Run,
  open: OpenIteration,
  crashed: boolean,
): Promise<{ found: string; repinned: boolean }> {
  const { disk, trees } = run.workspace;
  // After a crash, nothing tells the maker's repositories from the user's.
  const found = await disk.quickSnapshot(
    crashed ? undefined : (repositories) => flattenRepositories(run, repositories),
  );
  const repinned = trees.changes(open.tree, found).some(({ path }) => basename(path) === ".gitignore");
  if (repinned) disk.repinIgnoreRules(Date.parse(open.at));
  return { found: repinned ? disk.snapshot() : found, repinned };
}

/** Marks the secrets that a diff of `paths` would show, for a report made when they are no longer set. */
function markSecretsIn({ contract, paths, workspace }: Run, trees: string[], filePaths: string[]): void {
  const agents = [contract.maker, contract.checker].flatMap(({ env, fallback }) => [env, fallback?.env]);
  const secrets = [process.env, ...agents].flatMap((env) => (env ? secretsOf(paths.project, env) : []));
  markSecrets(paths, wordsIn(workspace.git, trees, filePaths, secrets));
}

/** Records the maker's work as one tree. `call` is undefined if the run that made it crashed. */
export async function collectAttempt(run: Run, open: OpenIteration, call: Call | undefined): Promise<void> {
  const { workspace, ledger, contract, paths } = run;
  const { disk, trees } = workspace;
  reclaimBranch(run, open);
  const contractEdited = undoContractEdit(run);
  const unsealed = mendSeal(run, open);

  const { found, repinned } = await filesLeft(run, open, !call);
  disk.unreadable.refuseNew();
  const changes = trees.changes(open.tree, found);
  const added = changes.filter(({ status }) => status === "added").map(({ path }) => path);
  const byproducts = byproductsAmong(run, changes);
  const filePaths = changes.map(({ path }) => path);
  // New files that only the maker's own ignore rules leave out would not be committed, so no proof may rest on them.
  const hidden = new Set(repinned ? disk.ignoredAmong(added) : []);
  const tree = trees.mix(found, open.tree, [...byproducts, ...hidden]);
  if (tree !== found) putBack(run, tree, `iteration-${open.iteration}-output`, "Check output and ignored files");

  const files = filePaths.filter((path) => !byproducts.has(path) && !hidden.has(path));
  forgetCompiled(workspace.git.cwd, files);
  markSecretsIn(run, [open.tree, found], filePaths);
  const onlyProtected = { ...contract, workspace: { ...contract.workspace, allow: undefined } };
  ledger.record({
    type: "attempt",
    iteration: open.iteration,
    tree,
    ref: tree === open.tree ? undefined : workspace.keep(tree, `iteration-${open.iteration}`, open.head),
    left: byproducts.size > 0 ? found : undefined,
    changed: files.length,
    files: files.slice(0, FILES_RECORDED),
    account:
      plain(ledger.redact(call?.reply.slice(-4000) ?? ""))
        .trim()
        .slice(-600) || undefined,
    blocked: call && readQuestion(call.reply),
    learned: call && readLessons(ledger.redact(call.reply)),
    tampering: [
      ...(contractEdited ? [CONTRACT_EDITED] : []),
      ...(call?.touchedLedger ? ["The ledger in .proofloop was removed or rewritten."] : []),
      ...unsealed,
      ...scopeViolations([...hidden], onlyProtected, paths.prefix).slice(0, 10),
    ],
  });
}

/** Makes `tree` the attempt, and puts it in the workspace. The one so far is under its own ref. */
export function amendAttempt(run: Run, open: OpenIteration, tree: string, summary: string): void {
  const { workspace, ledger } = run;
  const { iteration } = open;
  const files = workspace.trees.changedPaths(open.tree, tree);
  const ref = workspace.keep(tree, `iteration-${iteration}`, open.head);
  workspace.disk.checkOut(workspace.disk.snapshot(), tree);
  ledger.record({
    type: "amended",
    iteration,
    tree,
    ref,
    changed: files.length,
    files: files.slice(0, FILES_RECORDED),
    summary,
  });
}

/** Keeps the attempt under a ref, and puts the files back to the iteration's start. */
export function setAside(run: Run, open: OpenIteration, cause: Payloads["set-aside"]["cause"], summary: string): void {
  const { workspace, ledger } = run;
  const label = `iteration-${open.iteration}`;
  const ref = workspace.restore(open.tree, label) ?? workspace.keep(open.tree, label);
  if (open.attempt?.changed) workspace.disk.pinIgnoreRules();
  ledger.record({ type: "set-aside", iteration: open.iteration, cause, summary, ref, tree: open.tree });
}
