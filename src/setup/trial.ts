// What one run of a discovered check says of it, and which check to propose after that. Pure.
import type { ProofResult } from "../ledger/events.ts";
import { oneLine } from "../system/text.ts";

export interface Trial {
  command: string;
  /** `fails` ran tests, of which some failed. `unclear` failed with no sign of a test. `slow` did not end in time. */
  outcome: "passes" | "fails" | "slow" | "unclear" | "unusable";
  detail?: string;
}

/** A shell's exit code for a program that it cannot find. */
const NOT_FOUND = 127;

export function trialOf({ command, green, exit, problem, tests, broken, excerpt, masks, blocked }: ProofResult): Trial {
  if (green) return { command, outcome: "passes" };
  if (problem === "timeout") return { command, outcome: "slow" };
  const detail = oneLine(masks?.[0]?.message ?? blocked ?? excerpt?.trim().split("\n").at(-1) ?? "", 200);
  if (problem || exit === NOT_FOUND) return { command, outcome: "unusable", detail };
  const ranTests = tests !== undefined && (tests.passed > 0 || tests.failed > (broken ?? 0));
  return ranTests
    ? { command, outcome: "fails", detail: `${tests.failed} of ${tests.passed + tests.failed} failed` }
    : { command, outcome: "unclear", detail };
}

/** Failing tests may be the very work to do, and a slow suite is no reason to take a smaller one. */
export const reallyRuns = ({ outcome }: Trial): boolean => outcome !== "unclear" && outcome !== "unusable";

/** The checks with the one that ran first, and those that cannot be used last. */
export function afterTrials<Check extends { command: string }>(checks: Check[], trials: Trial[]): Check[] {
  const placeOf = ({ command }: Check): number => {
    const trial = trials.find((each) => each.command === command);
    return trial && reallyRuns(trial) ? -1 : Number(trial?.outcome === "unusable");
  };
  return checks.toSorted((a, b) => placeOf(a) - placeOf(b));
}

const WORDS: Record<Trial["outcome"], string> = {
  passes: "passes",
  fails: "runs its tests",
  slow: "was still running when its time was up",
  unclear: "fails, and no test was seen to run",
  unusable: "cannot be used",
};

export const trialText = ({ command, outcome, detail }: Trial): string =>
  `\`${oneLine(command)}\` ${WORDS[outcome]}${detail ? `: ${detail}` : ""}`;
