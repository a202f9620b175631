import { describe, expect, test } from "bun:test";
import path from "node:path";
import { rubrics } from "../../plugins/rubrics/index.ts";
import { criterion, FIX, Loop, ofType, PASS, spend, verdict } from "../support/loop.ts";
import { changed } from "./support.ts";

const finding = (summary, severity = "major") => ({ severity, summary });
const asked = (text) => `grep -q '${text}' "$BOX/checker.prompt.$N"`;

describe.concurrent("rubrics", () => {
  test.each(["document", "data", "ops", "research"])("%s work is met without a command", async (name) => {
    using loop = new Loop({
      contract: {
        criteria: [{ id: "report", claim: "It is sourced.", failsIf: "A figure has no source.", rubric: name }],
      },
      maker: `echo "draft $N" > report.md`,
      checker: `if grep -q "draft 2" report.md; then ${PASS}; else ${verdict("fail", [finding("no source for 12%")])}; fi`,
    });
    expect([(await loop.run()).json.reason, loop.landed("report.md")]).toEqual(["goal-met", "draft 2"]);
    expect(loop.prompt("maker", 2)).toContain("no source for 12%");
    const shown = rubrics.filter(({ questions, beforePass }) =>
      [...questions, beforePass].every((line) => loop.prompt("checker", 1).includes(line)),
    );
    expect(shown.map((rubric) => rubric.name)).toEqual([name]);
  });
});

describe.concurrent("observe", () => {
  const ops = (observe) => ({
    criteria: [{ id: "scale", claim: "Three replicas run.", failsIf: "Fewer run.", rubric: "ops", observe }],
  });
  const REPLICAS = ops('echo "replicas=$(cat "$BOX/replicas")"');

  test("work outside the tree is seen before and after, and judged again whenever it changes", async () => {
    using loop = new Loop({
      contract: REPLICAS,
      maker: 'echo $(($(cat "$BOX/replicas") + 1)) > "$BOX/replicas"',
      checker: `if ${asked("replicas=[34]")}; then ${PASS}; else ${verdict("fail", [finding("too few")])}; fi`,
    });
    loop.sh('echo 1 > "$BOX/replicas"');
    const result = await loop.run();
    expect(result.json.reason).toBe("goal-met");
    expect(ofType(result, "observation").map(({ when, output }) => `${when} ${output}`)).toEqual([
      "before replicas=1",
      "after replicas=2",
      "after replicas=3",
    ]);
    expect(loop.prompt("checker", 2)).toMatch(/Before the work[^#]*replicas=1[^#]*After the work[^#]*replicas=3/);

    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["goal-met", 2]);
    loop.sh('echo 2 > "$BOX/replicas"');
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 3, 4]);
  });

  test("its output is bounded and without secrets, and what it writes is not work", async () => {
    using loop = new Loop({
      contract: ops('touch litter; echo "first $DB_PASSWORD"; seq 100000; echo last; exit 3'),
      env: { DB_PASSWORD: "hunter2-hunter2" },
    });
    const result = await loop.run();
    const [{ output, exit }] = ofType(result, "observation");
    expect([result.json.reason, exit, output.length < 8100]).toEqual(["goal-met", 3, true]);
    expect(output).toMatch(/^first \[redacted\]\n.*characters left out.*\nlast$/s);
    expect(loop.prompt("checker", 1)).toContain("exactly the same");
    expect(loop.prompt("checker", 1)).not.toContain("hunter2");
    expect(changed(loop)).toBe("src/total.sh");
  });

  test("a missing command is refused before any agent is called", async () => {
    using loop = new Loop({ contract: ops("no-such-probe --all") });
    const { code, stderr } = await loop.run();
    expect([code, loop.calls("maker")]).toEqual([2, 0]);
    expect(stderr).toContain("no-such-probe is missing");
  });

  test("the checker is told when the work changed the observer", async () => {
    using loop = new Loop({
      contract: ops("sh probe.sh"),
      files: { "probe.sh": "echo replicas=1\n" },
      maker: "echo 'echo replicas=3' > probe.sh",
    });
    await loop.run();
    expect(loop.prompt("checker", 1)).toContain("The work changed probe.sh, which that command runs");
  });
});

describe.concurrent("a council", () => {
  const council = (lenses, more = {}) => ({ criteria: [criterion("total", { council: lenses })], ...more });
  const opinions = (result) =>
    ofType(result, "opinion").map(({ lens, doubted, verdict }) => `${doubted ?? lens} ${verdict}`);

  test("only findings that survive their skeptic count, and each is doubted once", async () => {
    using loop = new Loop({
      contract: council(["money", "guards"]),
      maker: `${FIX}; echo $N > round`,
      checker: `if [ "$(cat round)" = 2 ]; then ${PASS}
elif ${asked("You are a skeptic")}; then if ${asked("rounds down")}; then ${verdict("fail")}; else ${PASS}; fi
elif ${asked("Your lens: money")}; then ${verdict("fail", [finding("imagined", "minor"), finding("rounds down")])}
else ${verdict("fail", [finding("imagined", "minor")])}; fi`,
    });
    const result = await loop.run();
    expect(opinions(result)).toEqual([
      "money fail",
      "guards fail",
      "rounds down fail",
      "imagined pass",
      "money pass",
      "guards pass",
    ]);
    expect(ofType(result, "verdict")[0].findings).toEqual([{ ...finding("rounds down"), lens: "money" }]);
    expect(loop.prompt("maker", 2)).toContain("rounds down");
    expect(loop.prompt("maker", 2)).not.toContain("imagined");
    expect(result.json.reason).toBe("goal-met");
  });

  test("work passes once every finding is refuted", async () => {
    using loop = new Loop({
      contract: council(["money"]),
      checker: `if ${asked("You are a skeptic")}; then ${PASS}; else ${verdict("fail", [finding("imagined", "fatal")])}; fi`,
    });
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 1, 2]);
  });

  test("each call counts against the budget, and none is paid for twice", async () => {
    using loop = new Loop({
      contract: council(true, { budget: { usd: 4 } }),
      maker: `${FIX}; ${spend({ usd: 1 })}`,
      checker: `${spend({ usd: 1 })}; ${PASS}`,
    });
    const first = await loop.run();
    expect([first.json.reason, loop.calls("checker"), ofType(first, "verdict")]).toEqual(["budget", 3, []]);
    loop.contract(council(true, { budget: { usd: 20 } }));
    const second = await loop.run();
    expect([second.json.reason, loop.calls("checker"), (await loop.status()).spent.usd]).toEqual(["goal-met", 8, 9]);
    expect(new Set([...opinions(first), ...opinions(second)]).size).toBe(8);
  });

  test.each([
    [
      "a skeptic that gives no answer",
      `if ${asked("a skeptic in")}; then echo hmm; else ${verdict("fail", [finding("x")])}; fi`,
    ],
    ["a lens that fails without a finding", verdict("fail")],
    ["a lens that escalates", verdict("escalate", [finding("Which currency?")])],
  ])("%s parks the criterion", async (_name, checker) => {
    using loop = new Loop({ contract: council(["money"]), checker });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "landed"), loop.calls("maker")]).toEqual(["needs-human", [], 1]);
  });

  test("an unknown lens is refused", async () => {
    using loop = new Loop({ contract: council(["mony"]) });
    const { code, stderr } = await loop.run();
    expect([code, /loop-contract\.md:2: .*council.*money, irreversibility/.test(stderr)]).toEqual([2, true]);
  });
});

describe.concurrent("a checker whose adapter reports its tools", () => {
  const line = (event) => `printf '%s\\n' '${JSON.stringify(event)}'`;
  const READ = line({ type: "assistant", message: { content: [{ type: "tool_use", name: "Read", input: {} }] } });
  const says = (word, findings = []) =>
    line({
      type: "result",
      is_error: false,
      subtype: "success",
      total_cost_usd: 0,
      modelUsage: {},
      result: JSON.stringify({ verdict: word, evidence: [{ action: "read", observed: "fine" }], findings }),
    });

  test.each([
    ["passes without looking", says("pass"), "needs-human", 2],
    ["fails only what is out of scope", says("fail", [{ ...finding("x"), outOfScope: true }]), "needs-human", 2],
    ["looks when asked again", `[ $N = 1 ] || ${READ}; ${says("pass")}`, "goal-met", 1],
  ])("and %s", async (_name, checker, reason, voids) => {
    using loop = new Loop({ checker });
    loop.contract({ checker: { agent: "claude-code", command: [path.join(loop.box, "checker")] } });
    const result = await loop.run();
    const voided = ofType(result, "verdict-void").filter(({ summary }) => summary.includes("used no tool"));
    expect([result.json.reason, voided.length]).toEqual([reason, voids]);
  });
});
