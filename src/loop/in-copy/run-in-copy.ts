// The loop's steps on a copy of the project, with a ledger that goes when the copy does. No campaign learns of them.
import type { Contract } from "../../contract/schema.ts";
import { termsOf } from "../../contract/terms.ts";
import { Ledger, type Listener } from "../../ledger/ledger.ts";
import { OWN_MARK } from "../../system/processes/watchdog.ts";
import { VERSION } from "../../system/runtime.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { setUp } from "../campaign.ts";
import type { Run } from "../context.ts";
import { watchForInterrupts } from "../interrupts.ts";
import type { ResolvedPlugins } from "../preflight.ts";

export interface InCopyOptions {
  /** Aborting it with a `Halt` ends the work in good order. */
  controller: AbortController;
  listener?: Listener;
  /** Leave the copy in place. */
  keep?: boolean;
}

export interface Stage {
  contract: Contract;
  resolved: ResolvedPlugins;
  /** A copy's. */
  workspace: Workspace;
  /** The tree that the checked-out work is compared with. */
  since: string;
}

/** The contract stays in the user's checkout, and is theirs to edit meanwhile. */
const UNWATCHED: Run["pinnedContract"] = { isIntact: () => true, putBack() {} };

/** Makes `tree` the one to prove, with its own judge files: a person may rename or remove a test. */
export function takeAsGiven(ledger: Ledger, tree: string): void {
  ledger.record({ type: "tree-changed", tree, by: "person" });
  ledger.record({ type: "pinned", tree });
}

/** Sets the workspace up, and does `work` in it within the contract's budget. */
export async function runInCopy<Result>(
  { contract, resolved, workspace, since }: Stage,
  { controller, listener }: InCopyOptions,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { paths } = workspace;
  const ledger = new Ledger(paths, listener);
  ledger.record({ type: "run-started", version: VERSION, plugins: resolved.plugins, mark: OWN_MARK });
  ledger.record({ type: "campaign-started", terms: termsOf(contract), tree: since, head: workspace.head() });
  takeAsGiven(ledger, workspace.headTree());
  using held = new DisposableStack();
  held.defer(watchForInterrupts(paths, ledger, controller));
  const run = {
    contract,
    pinnedContract: UNWATCHED,
    paths,
    workspace,
    ledger,
    ...resolved,
    signal: controller.signal,
  };
  await setUp(run);
  return work(run);
}
