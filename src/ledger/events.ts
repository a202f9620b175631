import type { AgentFailure, Role, Usage } from "proofloop/sdk";
import type { Terms } from "../contract/terms.ts";
import type { JudgePayloads } from "./judge-events.ts";
import type { OperatorPayloads } from "./operator-events.ts";
import type { TestCounts } from "./test-report.ts";

export const LEDGER_VERSION = 1;

export type Reason = "goal-met" | "nothing-to-do" | "budget" | "stalled" | "needs-human" | "stopped";

export interface Ending {
  reason: Reason;
  detail: string;
}

export interface PluginRecord {
  name: string;
  version: string;
  hash: string;
}

export interface WorkspaceRecord {
  isolation: "branch" | "worktree" | "none";
  directory: string;
  branch?: string;
}

/** A place where a checking command can fail while the check exits 0. */
export interface Mask {
  /** Relative to where the check runs. Absent for the command line itself. */
  file?: string;
  line?: number;
  message: string;
  repair: string;
}

/** What came of running one check. */
export interface ProofResult {
  command: string;
  green: boolean;
  /** What `proofloop prove` exits with. */
  exit: number;
  /** The exit code of each run. */
  runs: number[];
  durationMs: number;
  /** Why it is red, where the exit code alone would mislead. */
  problem?:
    | "flaky"
    | "timeout"
    | "missing"
    | "holdout"
    | "reported-failures"
    | "no-tests"
    | "no-summary"
    | "masked"
    | "weakened";
  /** What its test runners counted, in the run that decided it. */
  tests?: TestCounts;
  masks?: Mask[];
  /** The user chose to run the check whatever its masks. */
  allowMasked?: true;
  /** What the search for masks could not follow. */
  unseen?: string[];
  /** The failing part of the output. */
  excerpt?: string;
  /** Names the failure, without noise. */
  fingerprint?: string;
  /** The output, relative to the loop's home. */
  log?: string;
}

/** A proof has a `criterion`, or a `gate` (its command), or neither if it was made by hand. */
export interface Proof extends ProofResult {
  criterion?: string;
  gate?: string;
  tree?: string;
  definition?: string;
  note?: string;
}

export interface Finding {
  severity: "fatal" | "major" | "minor";
  summary: string;
  /** The criterion it concerns, where one call judges several. */
  criterion?: string;
  outOfScope?: boolean;
  /** The council's lens that raised it. */
  lens?: string;
}

export interface Verdict {
  criterion: string;
  verdict: "pass" | "fail" | "escalate";
  tree: string;
  definition: string;
  /** The digest of the observation that the checker was shown. */
  observation?: string;
  evidence: { action: string; observed: string }[];
  findings: Finding[];
}

/** What a criterion's `observe` command showed. The first of a campaign is `before`. */
export interface Observation {
  criterion: string;
  when: "before" | "after";
  command: string;
  exit: number;
  /** Both ends of the output. */
  output: string;
  /** Names the exit code and the whole output. */
  digest: string;
  log: string;
}

/** One answer in a council: a lens's, or a skeptic's on one finding. */
export interface Opinion extends Pick<Verdict, "criterion" | "verdict" | "evidence" | "findings"> {
  lens: string;
  /** The finding that a skeptic was set on. Its `pass` says that the finding is wrong. */
  doubted?: string;
  /** Names what was asked and on what evidence, so that a council that was cut short goes on where it stopped. */
  key: string;
}

/** How an attempt ended. */
export type Outcome =
  | "verified"
  | "red"
  | "violation"
  | "drift"
  | "refuted"
  | "hook-refused"
  | "parked"
  | "interrupted"
  | "conflict"
  /** The agent was turned away and did nothing, so the iteration is given back. */
  | "unstarted";

/** Why an attempt did not meet its criterion. */
export interface Setback {
  summary: string;
  fingerprint?: string;
}

export interface Lesson {
  kind: "win" | "failure" | "decision";
  problem: string;
  worked?: string;
  cause?: string;
  cost?: string;
  deadEnds: string[];
  /** The check that would prevent the problem. It is named, and never run. */
  check?: string;
}

export interface Question {
  question: string;
  options: string[];
  by: "maker" | "checker" | "core";
}

/** The fields of each type of event. Fields and types may be added; none may be removed or change its meaning. */
export interface Payloads extends JudgePayloads, OperatorPayloads {
  note: { text: string; criterion?: string };
  /** `lostMs` is how long a crashed run went on after its last event. */
  "run-started": {
    version: string;
    plugins: PluginRecord[];
    workspace?: WorkspaceRecord;
    mark: string;
    lostMs?: number;
  };
  "run-refused": { detail: string };
  "run-ended": Ending & { exit: number };
  "campaign-started": { terms: Terms; tree: string; head: string; base?: string };
  "contract-changed": { terms: Terms };
  /** The workspace now holds `tree`. A person's change reopens what was stalled or parked. */
  "tree-changed": { tree: string; by: "person" | "hook" | "core" };
  proof: Proof;
  /** Paths that checks were seen to write. */
  byproducts: {
    created: string[];
    rewritten: string[];
    /** Those of `created` that had no content. */
    empty?: string[];
    /** Empty ones that a maker has filled, and that are work from now on. */
    filled?: string[];
  };
  "iteration-started": {
    iteration: number;
    criterion: string;
    tree: string;
    head: string;
    baseTip?: string;
    stashes?: string[];
  };
  "call-started": { role: Role; agent: string; criterion: string; log: string };
  /** The agent's `count`th use of a tool in this call. After the first ten, only a sample is recorded. */
  tool: { role: Role; count: number; name: string; detail?: string };
  /** The role passes to its fallback agent, until this run ends or, in milliseconds since the epoch, `until`. */
  fallback: { role: Role; from: string; to: string; cause: AgentFailure["kind"]; until?: number };
  "call-ended": {
    /** The log of the call that ends, since a crew has several under way. */
    log?: string;
    role: Role;
    usage: Usage;
    ended: "exited" | "timeout" | "aborted" | "missing" | "crashed";
    exit?: number;
    durationMs?: number;
    failure?: AgentFailure;
    /** The cap that kept the agent from finishing. */
    cutBy?: "tokens" | "usd";
    toolCalls?: number;
  };
  /** The maker's work, as the core found it. */
  attempt: {
    iteration: number;
    tree: string;
    ref?: string;
    changed: number;
    /** The first of the changed files. */
    files: string[];
    /** The end of the maker's reply. Later makers see it; the checker never does. */
    account?: string;
    /** What the maker asked, if it could not go on. */
    blocked?: Question;
    learned?: Lesson[];
    /** Violations that no comparison of trees shows. */
    tampering: string[];
  };
  /** The run ended in good order, and the next one judges the attempt. */
  "iteration-suspended": { iteration: number };
  /** The attempt is under `ref`, and the workspace is back at `tree`. */
  "set-aside": { iteration: number; cause: "violation" | "drift"; summary: string; ref: string; tree: string };
  /** Something other than an attempt was saved before a restore. */
  kept: { ref: string; summary: string };
  observation: Observation;
  opinion: Opinion;
  verdict: Verdict;
  "verdict-void": { criteria: string[]; summary: string };
  parked: { criterion: string } & Question;
  landed: { criteria: string[]; commit: string; tree: string };
  "land-refused": { tree: string } & Setback;
  "iteration-ended": { iteration: number; criterion: string; outcome: Outcome } & Partial<Setback>;
  /** Counts its iterations at once. Each then starts in turn, when its lane is merged. */
  "crew-started": { tree: string; lanes: { lane: number; criterion: string; iteration: number }[] };
  learned: { lesson: Lesson };
  "lessons-written": { files: string[]; skills: string[] };
  /** The process ends, and an interactive agent works on the open iteration. */
  "run-paused": Record<never, never>;
  waiting: { role: Role; cause: AgentFailure["kind"]; until: string };
  /** The core's own commit. All evidence for the tree `from` holds for `tree`. */
  bookkeeping: { from: string; tree: string; commit: string; summary: string };
  "ledger-restored": { copy?: string };
}

export type EventType = keyof Payloads;

/** An event before it is written. */
export type Entry<Type extends EventType = EventType> = { [T in Type]: { type: T } & Payloads[T] }[Type];

export interface Envelope {
  v: number;
  seq: number;
  at: string;
  prev: string;
  hash: string;
}

export type LedgerEvent<Type extends EventType = EventType> = Entry<Type> & Envelope;

/** Whether a command other than `run` may write this event. Such an event is never evidence and uses no budget. */
export const isByHand = (event: Entry): boolean =>
  ["note", "learned", "steered", "answered", "approved"].includes(event.type) ||
  (event.type === "proof" && event.criterion === undefined && event.gate === undefined);
