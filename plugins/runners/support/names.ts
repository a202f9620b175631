import type { Tally, TestCase, TestOutcome } from "proofloop/sdk";

const MEMORY = 100_000;

/** Names each test of one run once. A later word on a test replaces an earlier one, which a print may have imitated. */
export function namer(tally: Tally): (name: string, outcome: TestOutcome) => void {
  const known = new Map<string, TestCase>();
  return (name, outcome) => {
    const test = known.get(name) ?? tally.name(name, outcome);
    test.outcome = outcome;
    if (known.size < MEMORY) known.set(name, test);
  };
}

/** A test's title in source code, in any quotes. It must hold the pattern's first group. */
export const TITLE: string = /\s*(["'`])((?:\\.|(?!\1)[^\\\n]){1,300})\1/.source;
