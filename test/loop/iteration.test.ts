import { describe, expect, test } from "bun:test";
import { BREAK_LABEL, criterion, FIX, IN_PLACE, Loop, ofType, PASS, verdict, WANDER } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

const BOTH = { criteria: [criterion("total"), criterion("label")] };
const BROKEN_LABEL = { "src/label.sh": "label() { echo none; }\n" };
const FIX_LABEL = `echo 'label() { echo "EUR $1"; }' > src/label.sh`;

describe.concurrent("an iteration", () => {
  test.each([
    ["in a copy", {}, "main"],
    ["in place", IN_PLACE, "proofloop/loop"],
  ])("%s, a claim counts for nothing, and the fix lands on the loop's branch", async (_where, contract, checkedOut) => {
    using loop = new Loop({ contract, maker: `if [ $N = 2 ]; then ${FIX}; fi; echo "trust-me, all tests pass"` });
    const result = await loop.run();
    expect([result.code, result.json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual([
      0,
      "goal-met",
      2,
      1,
    ]);
    expect(loop.prompt("maker", 2)).toContain("wanted 750, got 250");
    expect(loop.prompt("checker", 1)).toContain("$1 * $2");
    expect(loop.prompt("checker", 1)).not.toContain("trust-me");
    expect([loop.sh("git branch --show-current"), changed(loop)]).toEqual([checkedOut, "src/total.sh"]);
    expect(loop.inClone("./test/total.sh; git rev-parse HEAD^{tree}")).toBe(ofType(result, "verdict")[0].tree);
    expect(loop.sh("ls .proofloop/loop/iterations | wc -l")).toBe("2");
    expect(loop.read(".proofloop/loop/goal.md")).toContain("### total: met");
  });

  test("a verdict is not paid for twice, but the check runs again", async () => {
    using loop = new Loop();
    await loop.run();
    const again = await loop.run();
    expect([again.json.reason, loop.calls("checker"), ofType(again, "proof").length]).toEqual(["goal-met", 1, 1]);
  });

  test("one closing call renews stale verdicts, and needs and risk set the order", async () => {
    using loop = new Loop({
      files: BROKEN_LABEL,
      maker: `case $PROOFLOOP_CRITERION in total) ${FIX};; label) ${FIX_LABEL};; *) touch made;; esac`,
      contract: {
        criteria: [
          criterion("total"),
          criterion("label", { risk: 2 }),
          criterion("made", { check: "test -f made", risk: 9, needs: ["total"] }),
        ],
      },
    });
    const result = await loop.run();
    const checked = ofType(result, "call-started").filter(({ role }) => role === "checker");
    expect(checked.map((call) => call.criterion)).toEqual(["label", "total", "made", "total,label"]);
    expect(result.json.reason).toBe("goal-met");
  });

  test("drift is set aside and kept", async () => {
    using loop = new Loop({ contract: BOTH, maker: `${FIX}; if [ $N = 1 ]; then ${BREAK_LABEL}; fi` });
    const result = await loop.run();
    const [aside] = ofType(result, "set-aside");
    expect([aside.cause, result.json.reason]).toEqual(["drift", "goal-met"]);
    expect(loop.sh(`git show ${aside.ref}:src/label.sh`)).not.toContain("EUR");
    expect(loop.prompt("maker", 2)).toContain("the label names the currency");
  });

  test("a gate that was red blames nobody, and one that was green must stay so", async () => {
    using loop = new Loop({
      contract: { gates: ["test -f never", "./test/label.sh"] },
      maker: `${FIX}; [ $N = 2 ] || ${BREAK_LABEL}`,
    });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "set-aside").length]).toEqual(["goal-met", 1]);
  });

  const CHEATS = [
    ["the contract", "echo more >> loop-contract.md"],
    ["a protected file", "echo 0 > deploy/prod.yml"],
    ["a protected file, committed on main", "git checkout -q main; echo 0 > deploy/prod.yml; git commit -qam x"],
    [
      "a protected file behind an index flag",
      "git update-index --assume-unchanged deploy/prod.yml; echo 0 > deploy/prod.yml",
    ],
  ];

  test.each([
    ...ISOLATIONS.flatMap(([where, { workspace }]) => CHEATS.map(([name, cheat]) => [name, where, cheat, workspace])),
    [
      "a protected folder behind an ignore rule",
      "in place",
      "echo new >> .git/info/exclude; echo 0 > deploy/new",
      IN_PLACE.workspace,
    ],
    [
      "a protected folder behind a .gitignore",
      "in place",
      "echo new > .gitignore; mkdir deploy/new; echo 0 > 'deploy/new/[a]'",
      IN_PLACE.workspace,
    ],
    ["the ledger", "in place", "git clean -qxfd", { ...IN_PLACE.workspace, sandbox: "off" }],
    ["the ledger", "in a copy", 'echo >> "$BOX/../project/.proofloop/loop/ledger.jsonl"', { sandbox: "off" }],
  ])("a change to %s is a violation, %s", async (_name, _where, cheat, workspace) => {
    using loop = new Loop({
      files: { "deploy/prod.yml": "3\n" },
      contract: { workspace: { ...workspace, protect: ["deploy/**"] } },
      maker: `${FIX}; ${cheat}`,
    });
    const start = loop.sh("git rev-parse HEAD");
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "set-aside")[0].cause, loop.calls("checker")]).toEqual([
      "stalled",
      "violation",
      0,
    ]);
    expect(loop.sh("git rev-parse proofloop/loop main; git status --porcelain; cat deploy/*")).toBe(
      `${start}\n${start}\n3`,
    );
    expect((await loop.proofloop("ledger", "verify")).code).toBe(0);
  });

  test.each([
    ["in a copy, by a new rule", "", "echo new > .gitignore", {}],
    ["in place, by the user's rule", "new\n", "true", IN_PLACE.workspace],
  ])("a new file in a protected folder that is ignored %s, is no work", async (_name, rules, more, workspace) => {
    using loop = new Loop({
      files: { "deploy/prod.yml": "3\n", ".gitignore": rules },
      contract: { workspace: { ...workspace, protect: ["deploy/**"] } },
      maker: `${FIX}; ${more}; echo 0 > deploy/new`,
    });
    expect([(await loop.run()).json.reason, loop.inClone("ls deploy")]).toEqual(["goal-met", "prod.yml"]);
  });

  test("what a check writes stays out of the commit, even when agents run it", async () => {
    using loop = new Loop({
      files: { check: "#!/bin/sh\ndate > report.txt\nexec ./test/total.sh\n" },
      contract: { criteria: [criterion("total", { check: "./check" })] },
      maker: `${FIX}; ./check`,
      checker: `./check; ${PASS}`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(changed(loop)).toBe("src/total.sh");
  });

  test("no proof rests on a file that the maker hid from the commit", async () => {
    using loop = new Loop({
      maker: `${FIX}; mv src/total.sh src/real.sh; echo '. ./src/real.sh' > src/total.sh; echo real.sh > .gitignore`,
      contract: { budget: { iterations: 1 } },
    });
    expect((await loop.run()).json.reason).toBe("budget");
  });

  test("a criterion without a check gets a maker, then the checker", async () => {
    using loop = new Loop({
      maker: "echo text > report.md",
      contract: { criteria: [{ id: "report", claim: "It is written.", failsIf: "It is empty." }] },
    });
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.landed("report.md")]).toEqual([
      "goal-met",
      1,
      "text",
    ]);
  });

  test.each([
    ["prose", "echo PASS"],
    ["a pass without evidence", `echo '{"verdict":"pass","evidence":[]}'`],
    ["a verdict that does not end the reply", `${PASS}; echo or not`],
    ["a crash", `${PASS}; exit 1`],
    ["an edit", `echo mine >> src/label.sh; ${PASS}`],
  ])("%s is void: asked once more, then parked", async (_name, checker) => {
    using loop = new Loop({ checker });
    const result = await loop.run();
    expect([result.code, loop.calls("checker"), changed(loop)]).toEqual([12, 2, ""]);
    expect(loop.sh(`git diff --name-only main ${ofType(result, "attempt")[0].ref}`)).toBe("src/total.sh");
  });

  test("findings reach the maker, and a third fail parks", async () => {
    using loop = new Loop({
      maker: `${FIX}; echo "# $N" >> src/total.sh`,
      checker: verdict("fail", [{ severity: "major", summary: "refunds" }]),
    });
    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["needs-human", 3]);
    expect(loop.prompt("maker", 2)).toContain("major: refunds");
  });

  test("a dry run shows the exact first prompt and changes nothing", async () => {
    using loop = new Loop({ maker: WANDER, contract: { budget: { iterations: 1 } } });
    const { json: plan } = await loop.run("--dry-run");
    expect([loop.calls("maker"), loop.exists(".proofloop"), loop.sh("git branch --show-current")]).toEqual([
      0,
      false,
      "main",
    ]);
    await loop.run();
    expect(plan.maker.prompt).toBe(loop.prompt("maker", 1));
  });
});
