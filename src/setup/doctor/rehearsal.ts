// Runs checks where a run would, on the tree that it would start from. Nothing is left behind.

import { join } from "node:path";
import type { Contract } from "../../contract/schema.ts";
import type { ProofResult } from "../../ledger/events.ts";
import { readState } from "../../ledger/read.ts";
import { startingCommit } from "../../loop/in-copy/starting-commit.ts";
import { requireSetUp } from "../../loop/proving/candidate.ts";
import { isolationOf } from "../../loop/run.ts";
import { type Logged, runIn, runLogged } from "../../prove/in-folder.ts";
import { prove } from "../../prove/prove.ts";
import type { CommandSpec } from "../../system/command.ts";
import { Git } from "../../system/git.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { redactorFor } from "../../system/secrets.ts";
import type { FolderObserver } from "../../workspace/folder.ts";
import { checkoutSandbox } from "../../workspace/sandbox/confinement.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";

export interface Rehearsal extends Disposable {
  /** Whether the checks run in the project's own folder, where no set-up has run. */
  inProject: boolean;
  /** Undoes whatever earlier checks have written, where that is possible. */
  reset(): Promise<void>;
  run(command: CommandSpec): Promise<ProofResult>;
}

const inProject = (contract: Contract, paths: Paths, signal: AbortSignal): Rehearsal => ({
  inProject: true,
  reset: async () => {},
  run: (command) =>
    prove(command, {
      cwd: paths.project,
      sandbox: checkoutSandbox(contract, paths),
      timeoutMs: contract.budget.checkTime,
      times: 1,
      signal,
    }),
  [Symbol.dispose]: () => {},
});

const nothing = (): void => {};

/** Runs the installs, and records nothing. */
const quietObserver = (options: Logged): FolderObserver => ({
  signal: options.signal,
  kept: nothing,
  copied: nothing,
  leftOut: nothing,
  progress: () => ({ post: nothing, [Symbol.dispose]: nothing }),
  async install(setup, directory, setting) {
    const { green, command, exit, excerpt = "" } = await runLogged(setup, directory, { ...options, ...setting });
    return green ? undefined : { command, exit, excerpt };
  },
});

/** Refuses, as a run would, if the proof folder cannot be made. So does `reset` if the set-up fails. */
export async function openRehearsal(contract: Contract, paths: Paths, signal: AbortSignal): Promise<Rehearsal> {
  const state = readState(paths);
  const provesInCheckout = contract.workspace.proveIn === "workspace" && isolationOf(contract, state, {}) === "branch";
  if (!paths.repository || provesInCheckout) return inProject(contract, paths, signal);
  return inCopy(contract, paths, signal, (temporary) => startingCommit(temporary, state));
}

/** Always a copy, of the user's files as they are now. */
export const openScratchCopy = (contract: Contract, paths: Paths, signal: AbortSignal): Promise<Rehearsal> =>
  inCopy(contract, paths, signal, (temporary) => temporary.commitFiles());

async function inCopy(
  contract: Contract,
  paths: Paths,
  signal: AbortSignal,
  commitIn: (temporary: TemporaryFolders) => Promise<string>,
): Promise<Rehearsal> {
  using opening = new DisposableStack();
  const temporary = opening.use(
    new TemporaryFolders(contract, paths, paths.repository && new Git(paths.repository.root)),
  );
  const commit = await commitIn(temporary);
  const logFile = join(temporary.paths.home, "checks.log");
  const options = { logFile, redact: redactorFor(paths.project), timeoutMs: contract.budget.checkTime, signal };
  const { proof } = temporary.open(commit, quietObserver(options), false).folders;
  const held = opening.move();
  return {
    inProject: false,
    async reset() {
      const failure = await proof.show(temporary.branch.treeOf(commit));
      signal.throwIfAborted();
      requireSetUp(failure);
    },
    run: (command) => runIn(proof, command, options),
    [Symbol.dispose]: () => held.dispose(),
  };
}
