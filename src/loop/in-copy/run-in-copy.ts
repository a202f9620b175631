// The loop's steps in temporary folders, with a ledger that goes when they do. No campaign learns of them.

import { ContractFile } from "../../contract/contract-file.ts";
import type { Contract } from "../../contract/schema.ts";
import { termsOf } from "../../contract/terms.ts";
import { Ledger } from "../../ledger/ledger.ts";
import type { Listener } from "../../ledger/state.ts";
import { OWN_MARK } from "../../system/processes/watchdog.ts";
import { VERSION } from "../../system/runtime.ts";
import type { TemporaryFolders } from "../../workspace/temporary.ts";
import { Caller } from "../calls/caller.ts";
import type { Run } from "../context.ts";
import { candidateOf } from "../context.ts";
import { watchForInterrupts } from "../interrupts.ts";
import type { Journal } from "../journal.ts";
import { folderObserver } from "../observer.ts";
import type { ResolvedPlugins } from "../preflight.ts";

export interface InCopyOptions {
  /** Aborting it with a `Halt` ends the work in good order. */
  controller: AbortController;
  listener?: Listener;
  /** Leave the folders in place. */
  keep?: boolean;
}

export interface Stage {
  contract: Contract;
  resolved: ResolvedPlugins;
  temporary: TemporaryFolders;
  /** The work, and the tree that it is compared with. */
  commit: string;
  since: string;
  /** Leave out the user's ignored files, as a fresh clone would. */
  clean?: boolean;
}

/** Makes `tree` the one to prove, with its own judge files: a person may rename or remove a test. */
export function takeAsGiven({ ledger }: Journal, tree: string): void {
  ledger.record({ type: "tree-changed", tree, by: "person" });
  ledger.record({ type: "pinned", tree });
}

/** Does `work` within the contract's budget. It is told which of the user's ignored files and folders were copied. */
export async function runInCopy<Result>(
  { contract, resolved, temporary, commit, since, clean = false }: Stage,
  { controller, listener, keep = false }: InCopyOptions,
  work: (run: Run, ignored: string[]) => Promise<Result>,
): Promise<Result> {
  const { paths } = temporary;
  const ledger = new Ledger(paths, listener);
  const journal = { ledger, paths, signal: controller.signal };
  const { folders, ignored } = temporary.open(commit, folderObserver(contract, journal), clean);
  ledger.record({ type: "run-started", version: VERSION, plugins: resolved.plugins, mark: OWN_MARK });
  ledger.record({ type: "campaign-started", terms: termsOf(contract), tree: since, head: commit });
  takeAsGiven(journal, folders.branch.headTree());
  using held = new DisposableStack();
  held.defer(watchForInterrupts(paths, ledger, controller));
  const caller = new Caller({ contract, ...resolved }, journal);
  const run = {
    contract,
    contractFile: new ContractFile(contract.file),
    journal,
    folders,
    caller,
    rubrics: resolved.rubrics,
  };
  await candidateOf(run).show();
  const result = await work(run, ignored);
  temporary.keep = keep;
  return result;
}
