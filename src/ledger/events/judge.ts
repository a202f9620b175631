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
  /** A person took a set-aside attempt. The workspace now holds `tree`, and its judge files are the pinned ones. */
  accepted: { iteration: number; criterion: string; tree: string };
}
