// The events of the judge files.

/** How new tests did without the change that they came with. */
export interface Watch {
  result: "red" | "green" | "unknown";
  summary: string;
}

export interface JudgePayloads {
  /** A person changed the tree, so the judge files are now pinned as they are in `tree`. */
  pinned: { tree: string };
  /** A check was measured on the pinned tree. `record` names the list of its tests, which is in the vault. */
  baseline: { command: string; definition: string; tree: string; record: string };
  /** What the guard let through on the way from the pinned tree to `tree`, and a reader should weigh. */
  remarks: { tree: string; remarks: string[]; watch?: Watch };
  /** The referee has ruled on a change to judge files. `key` names that change, and for a denial what people had said by then. */
  ruling: Ruling & { iteration: number; criterion: string; files: string[]; key: string };
  /** The judge files are now pinned as the attempt `tree` has them. */
  allowed: AllowedChange & { tree: string };
  /** A person took a set-aside attempt. The workspace now holds `tree`, and its judge files are the pinned ones. */
  accepted: { iteration: number; criterion: string; tree: string };
}

/** A rule that an attempt broke, and the files with which it did. */
export type Violation = { paths: string[] } & (
  | { rule: "contract-edited" | "ledger-altered" | "protected" | "judge-script" | "hooks-off" | "test-deleted" }
  | { rule: "referee-denied"; reason: string }
  /** Without `names`, the whole check was red. */
  | { rule: "goal-test-changed"; command: string; names: string[] }
  | { rule: "planned-test-changed" }
  | { rule: "secret" }
  | { rule: "conflict-markers" }
  | { rule: "not-allowed"; allow: string[] }
  /** A file that no tree holds. `role` completes "it is ...". */
  | { rule: "watched-file"; role: string; restored: boolean }
  | { rule: "assertions-replaced"; lines: string[] }
  | { rule: "early-exit"; test: string }
  | { rule: "tests-removed" | "tests-skipped"; names: string[] }
  | { rule: "check-redefined"; command: string; lost: string[]; gained: string[] }
  | { rule: "check-masked" | "measure-edited"; command: string }
  /** `how` says what the measure gives with the edits and without them. */
  | { rule: "measure-helped"; command: string; how: string }
  | { rule: "script-gutted"; lines: string[] }
  | { rule: "passes-old-source"; command: string }
  | { rule: "passes-only-with-edits"; command: string; how: string; pin: string }
  /** What a run of a check showed, or what an earlier release recorded. */
  | { rule: "check-weakened" | "tampering"; evidence: string }
);

export interface Ruling {
  ruling: "allow" | "deny";
  /** The words that call for the change. Only an `allow` has them. */
  quote?: string;
  reason: string;
}

/** A change to judge files that the referee has allowed. */
export interface AllowedChange {
  iteration: number;
  criterion: string;
  files: string[];
  quote: string;
  /** Whose words those are: the goal's or the claim's, or a person's answer or steering. */
  source: "contract" | "operator";
}
