import { expect, test } from "bun:test";
import { FIX, Loop, ofType } from "../support/loop.ts";

const EXPECT_250 = "sed 's/750/250/g' test/total.sh > t; cat t > test/total.sh; rm t";
const ONCE = { budget: { iterations: 1 } };

test.each([true, false])("a person inspects a set-aside attempt and accepts it (git: %p)", async (git) => {
  using loop = new Loop({ git, maker: `${EXPECT_250}; echo '{"blocked": "Is 750 right?"}'` });
  const first = await loop.proofloop("run");
  expect(first.code).toBe(12);
  expect(first.stdout).toContain("`proofloop accept`");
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

test("accepting never overwrites later work", async () => {
  using loop = new Loop({ maker: EXPECT_250, contract: ONCE });
  await loop.run();
  loop.sh("echo '# mine' >> test/total.sh; git commit -qam mine");
  expect(await loop.proofloop("accept")).toMatchObject({ code: 2, stderr: expect.stringContaining("test/total.sh") });
  expect(loop.read("test/total.sh")).toContain("# mine");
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

test("a cheat that was cut short does not ride in on a person's commit", async () => {
  using loop = new Loop({ maker: `${EXPECT_250}; touch "$BOX/working"; exec sleep 60` });
  const { child, done } = loop.start(["run"]);
  await loop.reached("working");
  child.kill("SIGTERM");
  await done;
  loop.sh("echo note > NOTES; git add NOTES; git commit -qm note");
  const result = await loop.run();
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
  using loop = new Loop({ maker: `${FIX}; sed 's/ = 750/ -gt 0/' test/total.sh > t; cat t > test/total.sh; rm t` });
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect((await loop.proofloop("ledger", "report")).stdout).toMatch(
    /Remarks[\s\S]*Existing test code.*750[\s\S]*pass too/,
  );
});

test("a passing test script may not be deleted, though no runner would miss it", async () => {
  using loop = new Loop({ maker: `${FIX}; rm test/label.sh`, contract: ONCE });
  expect(ofType(await loop.run(), "set-aside")).toMatchObject([{ summary: "The test test/label.sh was deleted." }]);
});
