import { cpSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "./context.ts";

/**
 * Turns each repository that the maker created inside the project into plain files. Otherwise a proof could rest on
 * them, and no commit would hold them. Its history goes to the vault.
 */
export function flattenNewRepositories({ workspace, places, ledger }: Run): void {
  for (const [index, path] of workspace.trees.newRepositories().entries()) {
    const history = join(workspace.git.cwd, path, ".git");
    // A file in its place belongs to a submodule or a worktree, whose history lies elsewhere.
    if (!statSync(history).isDirectory()) continue;
    const ref = join(places.vault, "repositories", `${ledger.state.events}-${index}.git`);
    cpSync(history, ref, { recursive: true, verbatimSymlinks: true });
    rmSync(history, { recursive: true, force: true });
    ledger.record({ type: "kept", ref, summary: `The repository that the maker created in ${path}` });
  }
}
