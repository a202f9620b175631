// An agent that stays alive after its final result.

import type { AgentEvent } from "proofloop/sdk";
import type { Exit } from "../system/processes/supervise.ts";
import { after, type Deadline } from "../system/processes/suspension.ts";

const GRACE_MS = 5000;
const SIGNS_OF_WORK = new Set<AgentEvent["type"]>(["working", "text", "reply", "progress", "tool"]);

/** Follows a call's events, and calls `end` once the agent has been done for a few seconds. */
export class LingerWatch {
  /** The grace is over, and the agent is being ended. */
  expired = false;
  private done = false;
  private grace: Deadline | undefined;
  private readonly end: () => void;

  constructor(end: () => void) {
    this.end = end;
  }

  see(event: AgentEvent): void {
    if (event.type !== "done" && !SIGNS_OF_WORK.has(event.type)) return;
    this.done = event.type === "done";
    if (event.type !== "done" || event.pending) this.stop();
    else
      this.grace ??= after(GRACE_MS, () => {
        this.expired = true;
        this.end();
      });
  }

  stop(): void {
    this.grace?.clear();
    this.grace = undefined;
  }

  /** An agent that had to be ended after its final result counts as having exited by itself. */
  exitOf(exit: Exit, failed: boolean): Exit {
    const lingered = exit.ended === "aborted" ? this.expired : exit.ended === "timeout" && this.done;
    return lingered ? { ...exit, ended: "exited", code: failed ? 1 : 0 } : exit;
  }
}
