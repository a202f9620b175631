// The events of planning, and of the tests that a planner wrote.

import type { MeasureKeys } from "../../contract/measure.ts";
import type { OldFailures } from "../../contract/schema.ts";
import type { Terms } from "../../contract/terms.ts";

/** One criterion of a plan. Its paths are from the top of the repository. */
export interface Part {
  id: string;
  claim: string;
  needs: string[];
  /** The judge files that enter the tree when it is picked. */
  files: string[];
  /** The tests that exist only in the proof folder until they pass. */
  hidden: string[];
  mustPass?: string[];
  failsIf?: string;
  /** Set if it is a number. The command is one that discovery found. */
  number?: MeasureKeys;
  /** The trees without and with the planner's files, and the name under which its hidden tests are stored. */
  source: { from: string; tree: string; hidden?: string };
  /** What runs its tests: the gate with this definition, or else a command that discovery found. A draft has none yet. */
  check?: { command: string; gate?: string; oldFailures?: OldFailures };
}

/** The criteria into which the goal, or an item of a list, was divided. */
export interface Plan {
  /** The criterion that was planned, and its definition then. */
  whole: string;
  definition: string;
  /** In the order of work. A part with the whole's own id takes its place. */
  parts: Part[];
}

/** A piece of a source change that was undone without any test failing. */
export interface Hunk {
  file: string;
  /** In the changed file. */
  line: number;
  added: number;
  removed: number;
  /** Its first line. */
  text: string;
}

export interface PlanningPayloads {
  /** A planner's reply has been read. `leftOut` are the files that it named and that are no judge files. */
  "plan-drafted": { whole: string; parts: Part[]; leftOut: string[] };
  /** With `amends`, it was to add what the closing review found missing. */
  "plan-refused": { whole: string; by: "core" | "checker"; summary: string; amends?: true };
  /** A person has sent back a plan on which no work had begun. `terms` lack it. */
  "plan-returned": { whole: string; remark: string; terms: Terms };
  /** The plan is in force. With `amends` it has gained parts. */
  planned: { plan: Plan; terms: Terms; amends?: true };
  /** The criterion's files are now in the campaign's tree, which is pinned. */
  "tests-entered": { criterion: string; files: string[]; tree: string };
  /** Its own tests pass on `tree`, and a hidden test or another check does not. */
  "tests-failed": { criterion: string; tree: string; cause: "hidden" | "other-check"; summary: string; log?: string };
  /** Its hidden tests have passed, and are now in the campaign's tree and in the pinned one. */
  "hidden-passed": { criterion: string; files: string[]; tree: string; pin: string };
  /** The referee has read the hidden tests that fail. `dropped` ask for more than the goal does. */
  "hidden-ruled": { criterion: string; dropped: string[]; reason: string };
  /** All of its tests pass, and every other check holds. */
  "tests-passed": { criterion: string };
  /** `tried` of the change's `hunks` were undone, one at a time. */
  graded: { criterion: string; tree: string; hunks: number; tried: number; untested: Hunk[] };
}
