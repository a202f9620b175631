import { expect, test } from "bun:test";
import { judgeMustPass } from "../../src/prove/must-pass.ts";
import { BREAK_LABEL, criterion, FIX, Loop } from "../support/loop.ts";

const SUITE = `#!/bin/sh
echo 1..3; n=0
for one in total label staging; do
  n=$((n + 1))
  if ./test/$one.sh >/dev/null; then echo "ok $n - the $one works"; else echo "not ok $n - the $one works"; fi
done
exit 1
`;
const mending = (maker, mustPass = ["total works"]) =>
  new Loop({
    maker,
    files: { "suite.sh": SUITE, "test/staging.sh": "#!/bin/sh\nexit 1\n" },
    contract: { criteria: [criterion("total", { check: "./suite.sh", allowMasked: true, mustPass })] },
  });

test.concurrent("an older failure may stay, and is listed, also beside an added test", async () => {
  using loop = mending(`${FIX}; echo true > test/more.sh`);
  const { code, stdout } = await loop.proofloop("run");
  expect([code, loop.calls("maker"), stdout]).toEqual([0, 1, expect.stringContaining("the staging works")]);
});

test.concurrent("a new failure may not", async () => {
  using loop = mending(`${FIX}; ${BREAK_LABEL}`);
  expect((await loop.run()).json.reason).toBe("stalled");
  expect(loop.prompt("maker", 2)).toContain('did not at the baseline: "the label works"');
});

test.concurrent("a name that matches no test is refused before anyone is paid", async () => {
  using loop = mending(FIX, ["totl works"]);
  const { code, stderr } = await loop.run();
  expect([code, loop.calls("maker"), stderr]).toEqual([2, 0, expect.stringContaining('"the total works"')]);
});

const terse = (passed, failed, skipped = 0, broken = 0) => ({
  broken,
  report: { passed, skipped, failed: failed.length, cases: failed.map((name) => ({ name, outcome: "failed" })) },
});

test.each([
  ["passes", terse(6, ["old"]), true],
  ["is skipped", terse(5, ["old"], 1), false],
  ["passes while a file no longer loads", terse(3, ["old"], 0, 1), false],
  ["passes with no test to explain the exit code", terse(7, []), false],
])("under a runner that names only failures, the test %s", (_, results, holds) => {
  expect("oldFailures" in judgeMustPass({ names: ["sum"], baseline: terse(5, ["old", "test_sum"]) }, 1, results)).toBe(
    holds,
  );
});
