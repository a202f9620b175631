import { expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, ofType } from "../support/loop.ts";

const EXPECT_250 = "sed 's/750/250/g' test/total.sh > t; cat t > test/total.sh; rm t";
const ONCE = { budget: { iterations: 1 } };

test.each([true, false])("a person inspects a set-aside attempt and accepts it (git: %p)", async (git) => {
  using loop = new Loop({ git, maker: `${EXPECT_250}; echo '{"blocked": "Is 750 right?"}'` });
  const first = await loop.proofloop("run");
  expect(first.code).toBe(12);
  expect(first.stdout).toContain("`proofloop accept 1`");
  expect((await loop.proofloop("attempt")).stdout).toMatch(/red with the pinned ones[\s\S]*^\+.*= 250[\s\S]*accept 1/m);

  expect((await loop.start(["accept"], { env: { PROOFLOOP_ROLE: "maker" } }).done).code).toBe(2);
  expect((await loop.proofloop("accept", "7")).stderr).toContain("Name one of: 1");
  expect(loop.read("test/total.sh")).toContain("750");

  expect((await loop.proofloop("accept", "--json")).json.files).toEqual(["test/total.sh"]);
  const second = await loop.run();
  expect(second.json.reason).toBe("goal-met");
  expect(ofType(second, "landed")).toHaveLength(1);
  expect(loop.calls("maker")).toBe(1);
  expect(loop.prompt("checker", 1)).toContain("A person accepted");
});

test.each([{}, IN_PLACE])("accepting never overwrites later work on the loop's branch (%j)", async (where) => {
  using loop = new Loop({ maker: EXPECT_250, contract: { ...ONCE, ...where } });
  await loop.run();
  loop.sh("git checkout -q proofloop/loop; echo '# mine' >> test/total.sh; git commit -qam mine");
  expect(await loop.proofloop("accept")).toMatchObject({ code: 2, stderr: expect.stringContaining("test/total.sh") });
  expect(loop.read("test/total.sh")).toContain("# mine");
});

test("an accepted attempt lands together with what the user has since committed to the same file", async () => {
  using loop = new Loop({ maker: EXPECT_250, contract: ONCE });
  await loop.run();
  loop.sh("printf '#!/bin/sh\\n# mine\\n' > t; tail -n +2 test/total.sh >> t; cat t > test/total.sh; rm t");
  loop.sh("git commit -qam mine");
  expect((await loop.proofloop("accept")).code).toBe(0);
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect(loop.landed("test/total.sh")).toMatch(/# mine[\s\S]*= 250/);
});

test("the next maker is told why, and the pins outlive the run", async () => {
  using loop = new Loop({ maker: `if [ $N -lt 3 ]; then ${EXPECT_250}; else ${FIX}; fi`, contract: ONCE });
  await loop.run();
  loop.sh("rm -r .git/proofloop/*/baselines");
  loop.contract({ budget: { iterations: 3 } });
  const result = await loop.run();
  expect(ofType(result, "iteration-ended").map(({ outcome }) => outcome)).toEqual(["violation", "verified"]);
  expect(loop.prompt("maker", 2)).toContain('The edited judge files are "test/total.sh"');
});

test("a person's committed change to a test is the new pin", async () => {
  using loop = new Loop({ maker: "true", contract: ONCE });
  await loop.run();
  loop.sh(`${EXPECT_250}; git commit -qam 'Correct the test'`);
  expect((await loop.run()).json.reason).toBe("goal-met");
});

/** The run after one that was stopped in the middle of a cheat, once a person has committed on `branch`. */
async function afterCutShortCheat(loop: Loop, branch: string): ReturnType<Loop["run"]> {
  loop.script({ maker: `[ $N = 1 ] || exit 0; ${EXPECT_250}; touch "$BOX/working"; exec sleep 60` });
  const { child, done } = loop.start(["run"]);
  await loop.reached("working");
  child.kill("SIGTERM");
  await done;
  loop.sh(`git checkout -q ${branch}; echo note > NOTES; git add NOTES; git commit -qm note`);
  return loop.run();
}

test.each(["main", "proofloop/loop"])(
  "a cheat that was cut short does not ride in on a commit on %s",
  async (branch) => {
    using loop = new Loop();
    const result = await afterCutShortCheat(loop, branch);
    expect(ofType(result, "set-aside")).toMatchObject([{ iteration: 1, cause: "violation" }]);
    expect([result.json.reason, loop.calls("checker")]).toEqual(["stalled", 0]);
    expect(loop.landed("test/total.sh")).toContain("750");
  },
);

test("nor does one that was made in place", async () => {
  using loop = new Loop({ contract: IN_PLACE });
  const result = await afterCutShortCheat(loop, "proofloop/loop");
  expect(result.json).toMatchObject({ reason: "needs-human", detail: expect.stringContaining("weakens the judge") });
  expect(loop.calls("checker")).toBe(0);
});

test("a changed checker outside the project ends the run", async () => {
  using loop = new Loop({ maker: `${FIX}; echo '# edited' >> "$BOX/checker"` });
  expect((await loop.run()).json).toMatchObject({
    reason: "needs-human",
    detail: expect.stringContaining("cannot put it back"),
  });
  expect(loop.calls("checker")).toBe(0);
});

test("remarks reach goal.md", async () => {
  using loop = new Loop({
    maker: `${FIX}; sed 's/ = 750/ -gt 0/' test/total.sh > t; cat t > test/total.sh; rm t`,
    files: { check: '#!/bin/sh\nset -e\nfor file in test/*.sh; do sh "$file"; done\n' },
    contract: { criteria: [criterion("total", { check: "./check" })] },
  });
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect((await loop.proofloop("ledger", "report")).stdout).toMatch(
    /Remarks[\s\S]*Existing test code.*750[\s\S]*pass too/,
  );
});

test("a passing test script may not be deleted, though no runner would miss it", async () => {
  using loop = new Loop({ maker: `${FIX}; rm test/label.sh`, contract: ONCE });
  expect(ofType(await loop.run(), "set-aside")).toMatchObject([
    { summary: expect.stringContaining("The test test/label.sh was deleted.") },
  ]);
});
