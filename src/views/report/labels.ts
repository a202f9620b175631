// The short words for states. Each has a tone, and a sign that says the same without colour.

import type { Status } from "../../ledger/criterion-state.ts";
import type { Outcome, Reason, Verdict } from "../../ledger/events.ts";

export type Tone = "good" | "bad" | "warn" | "ask" | "plain";

export interface Label {
  text: string;
  tone: Tone;
}

export const SIGNS: Record<Tone, string> = { good: "✓", bad: "✗", warn: "!", ask: "?", plain: "•" };

export const REASONS: Record<Reason, Label> = {
  "goal-met": { text: "Goal met", tone: "good" },
  "nothing-to-do": { text: "Nothing to do", tone: "good" },
  budget: { text: "Out of budget", tone: "warn" },
  stalled: { text: "Stalled", tone: "bad" },
  "needs-human": { text: "Needs you", tone: "ask" },
  stopped: { text: "Stopped", tone: "warn" },
};

export const STATUSES: Record<Status, Label> = {
  met: { text: "Met", tone: "good" },
  stale: { text: "Stale", tone: "warn" },
  unverified: { text: "Unverified", tone: "warn" },
  open: { text: "Open", tone: "plain" },
  waiting: { text: "Waiting", tone: "plain" },
  stalled: { text: "Stalled", tone: "bad" },
  parked: { text: "Parked", tone: "ask" },
};

export const VERDICTS: Record<Verdict["verdict"], Label> = {
  pass: { text: "Passed", tone: "good" },
  fail: { text: "Failed", tone: "bad" },
  escalate: { text: "Escalated", tone: "ask" },
};

const OUTCOMES: Record<Outcome, Label> = {
  verified: { text: "Verified", tone: "good" },
  red: { text: "Check red", tone: "warn" },
  violation: { text: "Violation", tone: "bad" },
  drift: { text: "Drift", tone: "bad" },
  refuted: { text: "Refuted", tone: "bad" },
  "no-gain": { text: "No gain", tone: "plain" },
  "hook-refused": { text: "Hook refused", tone: "bad" },
  parked: { text: "Parked", tone: "ask" },
  interrupted: { text: "Interrupted", tone: "warn" },
  conflict: { text: "Conflict", tone: "warn" },
  unstarted: { text: "Not started", tone: "plain" },
};

export const outcomeLabel = (outcome: Outcome | null): Label =>
  OUTCOMES[outcome as Outcome] ?? { text: outcome ?? "Unfinished", tone: "plain" };
