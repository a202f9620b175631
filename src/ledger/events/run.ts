// The events of runs and campaigns.

import type { LeftOut } from "../../contract/schema.ts";
import type { Terms } from "../../contract/terms.ts";
import type { PluginIdentity } from "../../host/members.ts";
import type { Plan } from "./planning.ts";

export type Reason = "goal-met" | "nothing-to-do" | "budget" | "stalled" | "needs-human" | "stopped";

export interface Ending {
  reason: Reason;
  detail: string;
  /** The command that a person must give before a run can go on. */
  awaits?: "resume" | "approve";
  /** The run found the loop's work merged, and added none. */
  merged?: boolean;
}

export interface WorkspaceRecord {
  isolation: "branch" | "worktree" | "none";
  directory: string;
  branch?: string;
  /** Set where the checks run in the maker's folder though the project has git. */
  proveIn?: "workspace";
  sandbox?: SandboxRecord;
}

export interface SandboxRecord {
  mode: "auto" | "strict" | "off";
  /** What enforces it. */
  by?: "bubblewrap" | "landlock" | "sandbox-exec";
  /** What the mode promises and this machine cannot enforce. */
  gap?: string;
}

export interface RunPayloads {
  /** `lostMs` is how long a crashed run went on after its last event. */
  "run-started": {
    version: string;
    plugins: PluginIdentity[];
    workspace?: WorkspaceRecord;
    mark: string;
    lostMs?: number;
  };
  "run-refused": { detail: string };
  /** The process ends, and an interactive agent works on the open iteration. */
  "run-paused": Record<never, never>;
  /** Ctrl-Z has stopped the run and its descendants. The time until the next event is not running time. */
  "run-suspended": Record<never, never>;
  "run-continued": Record<never, never>;
  "run-ended": Ending & { exit: number };
  /** `plans` were met in the campaign before, and stay in force. */
  "campaign-started": { terms: Terms; tree: string; head: string; base?: string; plans?: Plan[] };
  /** The user's uncommitted work. It is `taken` as the branch's first commit if a campaign starts from it. */
  uncommitted: { files: string[]; count: number; withheld: string[]; submodules: string[]; taken: boolean };
  /** Ignored files were copied into one of the loop's folders. */
  copied: { folder: string; files: number; bytes: number };
  /** Ignored files that no copy has: sockets, pipes and those that the user cannot read. */
  "left-out": { files: string[]; count: number };
  /** Open items of the work list that are not for the loop. */
  "items-left-out": { leftOut: LeftOut[] };
  "contract-changed": { terms: Terms };
  /** The user reached the running loop: these caps were lowered, or these criteria were added to the plan. */
  "contract-followed": { terms: Terms; lowered?: string[]; added?: string[] };
  /** The contract's file changed in another way once a maker had started. The next run needs `--accept-contract`. */
  "contract-edited": Record<never, never>;
  /** Someone other than the loop has moved its branch. */
  "branch-moved": { head: string };
  /** A checkout had the loop's branch, and was left at its commit so that the branch could move on. */
  "checkout-detached": { checkout: string };
  /** The work is now `tree`. A person's change reopens what was stalled or parked. */
  "tree-changed": {
    tree: string;
    by: "person" | "hook" | "core";
    /** The same tree without the unlanded work, where the person changed only the branch beneath it. */
    beneath?: string;
  };
  /** The core's own commit. All evidence for the tree `from` holds for `tree`. */
  bookkeeping: { from: string; tree: string; commit: string; summary: string };
  /** `proofloop merge` found or put all that had landed on the branch `into`, which was then at `commit`. */
  merged: { into: string; commit: string };
  "ledger-restored": { copy?: string };
}
