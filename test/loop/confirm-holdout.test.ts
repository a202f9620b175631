import { describe, expect, test } from "bun:test";
import path from "node:path";
import { criterion, FIX, Loop, ofType } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";

/** A check whose runs exit with `codes` in turn, and with 0 after those. */
const scripted = (codes, more = {}) => ({
  files: {
    "test/dice.sh": `#!/bin/sh
echo run >> "$BOX/runs"
code=$(echo ${codes.join("")} | cut -c$(($(wc -l < "$BOX/runs"))))
exit \${code:-0}
`,
  },
  contract: { criteria: [criterion("dice", more)] },
  maker: "echo $N > attempt",
});
const proofs = (result) =>
  ofType(result, "proof").map(({ runs, problem }) => runs.join("") + (problem ? ` ${problem}` : ""));

describe.concurrent("confirm", () => {
  test.each([
    [{}, "00"],
    [{ confirm: 1 }, "0"],
    [{ confirm: 4 }, "0000"],
  ])("%j sets the green runs in a row", async (settings, runs) => {
    using loop = new Loop(scripted([], settings));
    expect(proofs(await loop.run())).toEqual([runs]);
  });

  test("a check that fails one run in three needs twelve, in later runs too", async () => {
    using loop = new Loop(scripted([0, 0, 1, 0, 0, 1, 0, 0, 1], { confirm: 3 }));
    const [result, twelve] = [await loop.run(), "0".repeat(12)];
    expect([result.json.reason, ...proofs(result)]).toEqual(["goal-met", "001001001 flaky", twelve]);
    expect([loop.calls("checker"), ...proofs(await loop.run())]).toEqual([1, twelve]);
  });

  test("a higher confirm is not lowered by flakiness", async () => {
    using loop = new Loop(scripted([0, 1, 1, 1], { confirm: 9 }));
    expect(proofs(await loop.run())).toEqual(["0111 flaky", "0".repeat(9)]);
  });

  test("a check that turns green on the tree where it was red needs seven", async () => {
    using loop = new Loop({ ...scripted([1, 1], { confirm: 1 }), maker: "true" });
    expect(proofs(await loop.run())).toEqual(["11", "0".repeat(7)]);
  });
});

test("a pass is not reused once its check has been red on that tree", async () => {
  using loop = new Loop({
    contract: { criteria: [criterion("up", { check: 'test -f "$BOX/up"' })] },
    maker: 'touch "$BOX/up"',
  });
  await loop.run();
  loop.sh('rm "$BOX/up"');
  expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 2, 2]);
});

describe.concurrent("a holdout", () => {
  const HOLDOUT = `#!/bin/sh
echo run >> "$BOX/holdout.runs"
. ./src/total.sh
echo "hidden-case on stdout"; echo "hidden-case on stderr" >&2
[ "$(total 41 2)" = 82 ] || { echo "FAIL hidden-case wanted 82"; echo hidden-case > holdout-report.txt; exit 1; }
`;
  const SEARCH = 'grep -rl hidden-case . >> "$BOX/found"; git grep hidden-case $(git rev-list --all) >> "$BOX/found"';

  test.each([
    ["on a branch", true, "branch"],
    ["in a worktree", true, "worktree"],
    ["without version control", false, "branch"],
  ])("%s tells the maker only that it failed", async (_name, git, isolation) => {
    using loop = new Loop({
      git,
      contract: { criteria: [criterion("total", { holdout: ["../box/holdout"] })], workspace: { isolation } },
      maker: `${SEARCH}; case $N in 1) ;; 2) echo 'total() { echo 750; }' > src/total.sh;; *) ${FIX};; esac`,
    });
    writeFiles(loop.box, { holdout: HOLDOUT });
    const result = await loop.run();
    expect([result.json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 3, 1]);
    expect(ofType(result, "proof").map(({ green, problem }) => problem ?? green)).toEqual([
      false,
      false,
      "holdout",
      true,
    ]);
    expect(loop.read(path.join(loop.box, "holdout.runs"))).toBe("run\nrun\n");
    expect(loop.prompt("maker", 3)).toContain("a holdout check, which you cannot see, failed");

    const told = [1, 2, 3].map((call) => loop.prompt("maker", call)).join() + loop.prompt("checker", 1);
    expect(told + result.stdout + result.stderr).not.toMatch(/hidden-case|box\/holdout|holdout-report/);
    expect(loop.read(path.join(loop.box, "found"))).toBe("");
    const kept = loop.sh('grep -rl --exclude-dir=noise "hidden-case wanted 82" "$HOME" . || true');
    expect(kept).toMatch(/^\S*\/holdout\/\S*check-total\.log$/);
  });

  test("one that only the checkout has is run on the work", async () => {
    using loop = new Loop({ contract: { criteria: [criterion("total", { holdout: "./hold.sh" })] } });
    loop.write({ "hold.sh": HOLDOUT });
    expect([(await loop.run("--committed")).json.reason, loop.read("../box/holdout.runs")]).toEqual([
      "goal-met",
      "run\n",
    ]);
  });

  test("one that is missing is refused before any agent is called", async () => {
    using loop = new Loop({ contract: { criteria: [criterion("total", { holdout: ["../box/absent"] })] } });
    expect([(await loop.run()).code, loop.calls("maker")]).toEqual([2, 0]);
  });
});
