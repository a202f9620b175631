import { cpSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Ending } from "../../ledger/events.ts";
import { RAW_FLAGS, rawChanges, SUBMODULE } from "../../workspace/trees/raw-diff.ts";
import type { Run } from "../context.ts";

/**
 * Turns each repository that the maker created inside the project into plain files. Otherwise a proof could rest on
 * them, and no commit would hold them. Its history goes to the vault.
 */
export function flattenRepositories({ workspace, paths, ledger }: Run, filePaths: string[]): void {
  for (const [index, path] of filePaths.entries()) {
    const history = join(workspace.git.cwd, path, ".git");
    // A file in its place belongs to a submodule or a worktree, whose history lies elsewhere.
    if (!statSync(history).isDirectory()) continue;
    const ref = join(paths.vault, "repositories", `${ledger.state.events}-${index}.git`);
    cpSync(history, ref, { recursive: true, verbatimSymlinks: true });
    rmSync(history, { recursive: true, force: true });
    ledger.record({ type: "kept", ref, summary: `The repository that the maker created in ${path}` });
  }
}

/** Keeps a goal from being met while a submodule has edits, since the proofs saw them and no commit holds them. */
export function editedSubmodules({ workspace: { git } }: Run): Ending | undefined {
  if (!existsSync(join(git.cwd, ".gitmodules"))) return undefined;
  const edited = rawChanges(git.fields(["diff-files", ...RAW_FLAGS])).flatMap(({ path, oldMode, mode }) =>
    oldMode === SUBMODULE && mode === SUBMODULE ? path : [],
  );
  if (edited.length === 0) return undefined;
  const detail = `The proofs may rest on uncommitted edits inside the submodule ${edited.join(", ")}. Commit them there and here, or undo them. If they are meant to stay, set \`ignore = dirty\` for it in .gitmodules.`;
  return { reason: "needs-human", detail };
}
