import type { Examination } from "./examination.ts";
import type { Start } from "./findings.ts";
import type { Place, Source } from "./state.ts";

/** A command that may be supposed to fail. */
export interface Suspect {
  key: string;
  command: string;
  at: Place;
  /** `tester`: known to check something. `unit`: a script or task named as a test. The others may be anything. */
  kind: "tester" | "unit" | "script" | "program" | "assertion";
  tool?: string;
  /** How likely its status is to be lost. The likeliest are tried first, in case the steps run out. */
  exposure?: number;
}

export interface ResolvedItem {
  kind: "commands" | "programs" | "files";
  text: string;
  /** The shell script in which it was met. */
  script?: string;
}

/** One walk through a check: a survey of all its branches, the run where nothing fails, or one where `failing` does. */
export class Walk {
  readonly shared: Examination;
  readonly survey: boolean;
  readonly failing?: Suspect;
  /** What runs when nothing fails. */
  readonly usual: ReadonlySet<string>;
  readonly ran = new Set<string>();
  readonly suspects = new Map<string, Suspect>();
  readonly resolvedItems: ResolvedItem[] = [];
  /** What a survey saw being started, chores aside. */
  readonly programs = new Map<string, Start>();
  readonly unseen: { what: string; at: Place }[] = [];
  /** Reasons why nothing may run at all. */
  readonly skips: { message: string; repair: string; at: Place }[] = [];
  readonly sources = new Set<Source>();
  /** The package scripts, targets and recipes that were run. */
  readonly tasks: { name: string; at: Place }[] = [];
  /** The shell scripts that start testers, and so are part of the check's definition. */
  readonly drivers = new Set<string>();
  /** How often a tester, and how often any suspect, was reached. */
  readonly reached = { testers: 0, suspects: 0 };
  /** How often each checking tool was started. */
  readonly starts = new Map<string | undefined, number>();
  /** Whether what the checkers have printed so far can be seen. */
  output?: "shown" | "held";
  /** Something ran that does more than print. */
  acted = false;
  /** Some paths were dropped. */
  partial = false;

  constructor(shared: Examination, plan: { survey?: boolean; failing?: Suspect; usual?: ReadonlySet<string> } = {}) {
    this.shared = shared;
    this.survey = plan.survey ?? false;
    this.failing = plan.failing;
    this.usual = plan.usual ?? new Set();
  }

  spend(steps = 1): void {
    this.shared.spend(steps);
  }

  suspect(suspect: Suspect): void {
    if (!this.suspects.has(suspect.key)) this.suspects.set(suspect.key, suspect);
    this.reached.suspects++;
    if (suspect.kind === "tester") this.reached.testers++;
  }
}
