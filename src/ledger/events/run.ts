// The events of runs and campaigns.

import type { Terms } from "../../contract/terms.ts";
import type { PluginIdentity } from "../../host/members.ts";

export type Reason = "goal-met" | "nothing-to-do" | "budget" | "stalled" | "needs-human" | "stopped";

export interface Ending {
  reason: Reason;
  detail: string;
  /** The command that a person must give before a run can go on. */
  awaits?: "resume" | "approve";
}

export interface WorkspaceRecord {
  isolation: "branch" | "worktree" | "none";
  directory: string;
  branch?: string;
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
  "campaign-started": { terms: Terms; tree: string; head: string; base?: string };
  "contract-changed": { terms: Terms };
  /** The workspace now holds `tree`. A person's change reopens what was stalled or parked. */
  "tree-changed": { tree: string; by: "person" | "hook" | "core" };
  /** The core's own commit. All evidence for the tree `from` holds for `tree`. */
  bookkeeping: { from: string; tree: string; commit: string; summary: string };
  "ledger-restored": { copy?: string };
}
