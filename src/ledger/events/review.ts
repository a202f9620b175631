// The events of the checker.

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

export interface ReviewPayloads {
  observation: Observation;
  opinion: Opinion;
  verdict: Verdict;
  /** The checker of another criterion found this, so the criterion is verified again. */
  doubted: Pick<Verdict, "criterion" | "tree" | "findings">;
  "verdict-void": { criteria: string[]; summary: string };
}
