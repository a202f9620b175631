// What a campaign remembers of each criterion for its reader: the work, who did it and what it cost.

import { type Cost, NO_COST } from "./cost.ts";
import type { CommitContents, Finding, Payloads } from "./events.ts";

export interface Maker {
  agent: string;
  /** It is the agent of `maker.escalate`. */
  escalated: boolean;
}

/** An attempt that changed files. */
export interface Work {
  iteration: number;
  criterion: string;
  maker?: Maker;
  /** The first of them. */
  files: string[];
  /** A person took it with `accept`. */
  accepted?: boolean;
}

export interface Landing extends Partial<CommitContents> {
  commit: string;
  /** The attempts that the commit holds, of all of its criteria. */
  work: Work[];
  criteria: string[];
}

export interface ItemRecord {
  /** Of the latest maker's call. */
  maker?: Maker;
  unlanded: Work[];
  setAside: (Work & Pick<Payloads["set-aside"], "cause" | "summary" | "violations">)[];
  landings: Landing[];
  /** The findings of the verdicts that passed it. A later verdict need not repeat them. */
  reservations: Finding[];
  /** The findings of the latest verdict that failed it. */
  refutation: Finding[];
  cost: Cost;
}

export const emptyItem = (): ItemRecord => ({
  unlanded: [],
  setAside: [],
  landings: [],
  reservations: [],
  refutation: [],
  cost: NO_COST,
});

/** One call of the checker may judge several criteria. */
export const criteriaOfCall = ({ criterion }: Payloads["call-started"]): string[] => criterion.split(",");

/** Each finding once, as it was last reported. */
export const distinctFindings = (findings: Finding[]): Finding[] => [
  ...new Map(findings.map((finding) => [finding.summary, finding])).values(),
];
