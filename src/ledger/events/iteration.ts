// The events of an iteration, from picking a criterion to landing the work.
import type { Violation } from "./judge.ts";
import type { Lesson } from "./memory.ts";
import type { Figures } from "./proof.ts";

/** How an attempt ended. */
export type Outcome =
  | "verified"
  | "red"
  | "violation"
  | "drift"
  | "refuted"
  /** It did not improve its criterion's figure. */
  | "no-gain"
  | "hook-refused"
  | "parked"
  | "interrupted"
  | "conflict"
  /** The agent was turned away and did nothing, so the iteration is given back. */
  | "unstarted";

/** Refuted work stays in the files to be mended, unless its criterion is a number. */
export type SetAsideCause = "violation" | "drift" | "no-gain" | "refuted";

/** Why an attempt did not meet its criterion. */
export interface Failure {
  summary: string;
  fingerprint?: string;
  figures?: Figures;
  /** The log of the check that the attempt broke. */
  log?: string;
}

export interface Question {
  question: string;
  options: string[];
  by: "planner" | "maker" | "checker" | "core";
}

/** A test file or fixture in a commit. One that is `extended` has gained lines and lost none. */
export interface TestChange {
  path: string;
  kind: "added" | "extended" | "changed" | "deleted";
  /** The first of the tests that it did not declare before. */
  added: string[];
}

/** How many files a commit changed and how many of them are tests, with the first of each. */
export interface CommitContents {
  changed: number;
  files: string[];
  testsChanged: number;
  tests: TestChange[];
}

export interface IterationPayloads {
  /** Counts its iterations at once. Each then starts in turn, when its lane is merged. `from` is `tree` with a lane's planned tests. */
  "crew-started": { tree: string; lanes: { lane: number; criterion: string; iteration: number; from?: string }[] };
  "iteration-started": {
    iteration: number;
    criterion: string;
    tree: string;
    head: string;
    baseTip?: string;
    stashes?: string[];
    /** The tree that the maker is given, if that is `tree` with the criterion's shelved work. */
    resumed?: string;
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
    /** The commit message that the maker gave. */
    message?: string;
    /** Violations that no comparison of trees shows. */
    tampering: string[];
    /** The same, as data. */
    violations?: Violation[];
    /** The tree as the maker left it, if what seemed a check's output was taken out. */
    left?: string;
    /** The tree with the files that hold secrets, which `tree` lacks. Only `accept` reads it. */
    withSecrets?: string;
  };
  /** An experiment showed that other files are the attempt's work. It is judged again as `tree`. */
  amended: Pick<IterationPayloads["attempt"], "iteration" | "tree" | "ref" | "changed" | "files"> & { summary: string };
  /** The run ended in good order, and the next one judges the attempt. */
  "iteration-suspended": { iteration: number };
  /** The attempt is under `ref`, and the workspace is back at `tree`. */
  "set-aside": {
    iteration: number;
    cause: SetAsideCause;
    summary: string;
    /** `referee` is the reason for a denial. */
    violations?: (Pick<Violation, "rule" | "paths"> & { referee?: string })[];
    ref: string;
    tree: string;
  };
  /** The criterion's unfinished work is under `ref`, and the workspace is back at `tree`, for another criterion's turn. */
  shelved: { criterion: string; ref: string; tree: string };
  /** Something other than an attempt was saved before a restore. */
  kept: {
    ref: string;
    summary: string;
    /** It is a lane's work that conflicts, which waits for the criterion's next attempt: the trees without and with it. */
    conflicting?: { criterion: string; from: string; to: string };
  };
  /** The criterion would have stalled, and gets one more round with the agent of `maker.escalate`. */
  escalated: { criterion: string; agent: string };
  parked: { criterion: string } & Question;
  landed: { criteria: string[]; commit: string; tree: string } & Partial<CommitContents>;
  /** With `ofMessage`, the hook refused the commit's message, so another message may be tried on the same tree. */
  "land-refused": { tree: string; ofMessage?: true } & Failure;
  "iteration-ended": { iteration: number; criterion: string; outcome: Outcome } & Partial<Failure>;
}
