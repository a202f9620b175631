import { describe, expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, PASS, spend, verdict, WANDER } from "../support/loop.ts";
import { isAlive, until } from "../support/project.ts";
import { ISOLATIONS } from "./support.ts";

const HANG = `echo $$ > "$BOX/pid"; touch "$BOX/working"; exec sleep 100`;

describe.concurrent("a run ends", () => {
  test.each([
    ["the base branch", {}, "true"],
    ["the loop's branch", {}, "git switch -q proofloop/loop"],
    ["the files in place", IN_PLACE, "true"],
  ])("stalled, until a person changes %s", async (_name, contract, go) => {
    using loop = new Loop({ contract, maker: "echo done" });
    expect([(await loop.run()).code, (await loop.run()).code, loop.calls("maker")]).toEqual([11, 11, 2]);
    loop.script({ maker: FIX });
    loop.sh(`${go}; echo hint > HINT; git add HINT; git commit -qm hint`);
    expect((await loop.run()).code).toBe(0);
  });

  test("on iterations, across restarts, until the budget is raised or the campaign is new", async () => {
    using loop = new Loop({ maker: WANDER, contract: { budget: { iterations: 2 } } });
    expect([(await loop.run()).code, (await loop.run()).code, loop.calls("maker")]).toEqual([10, 10, 2]);
    loop.contract({ budget: { iterations: 3 } });
    expect([(await loop.run()).code, loop.calls("maker")]).toEqual([10, 3]);
    expect([(await loop.run("--fresh")).code, loop.calls("maker")]).toEqual([10, 6]);
  });

  test.each([
    [{ usd: 1 }, { usd: 0.4 }],
    [{ tokens: 100 }, { inputTokens: 30, outputTokens: 10 }],
  ])("on %j, counting maker and checker", async (budget, usage) => {
    const checker = `${spend(usage)}; ${verdict("fail", [{ severity: "major", summary: "no" }])}`;
    using loop = new Loop({
      maker: `${FIX}; echo "# $N" >> src/total.sh; ${spend(usage)}`,
      checker,
      contract: { budget },
    });
    expect([(await loop.run()).code, (await loop.run()).code, loop.calls("maker"), loop.calls("checker")]).toEqual([
      10, 10, 2, 1,
    ]);
  });

  test("needing a person when a cap cannot be enforced", async () => {
    using loop = new Loop({ maker: WANDER, contract: { budget: { usd: 1 } } });
    expect([(await loop.run()).code, (await loop.run()).code, loop.calls("maker")]).toEqual([12, 12, 1]);
    expect((await loop.status()).spent.usd).toBeNull();
  });

  test("on time, in the middle of a call, and the next run judges what it left", async () => {
    using loop = new Loop({ maker: `${FIX}; ${HANG}`, contract: { budget: { time: "4s" } } });
    expect([(await loop.run()).code, isAlive(loop.read("../box/pid"))]).toEqual([10, false]);
    loop.contract({ budget: { time: "1h" } });
    expect([(await loop.run()).code, loop.calls("maker")]).toEqual([0, 1]);
  });

  test("on `stop`, and stays stopped until `resume`", async () => {
    using loop = new Loop({ maker: `[ $N = 1 ] || { ${FIX}; exit; }; ${HANG}` });
    const running = loop.run();
    await loop.reached("working");
    expect([(await loop.status()).running, (await loop.run()).code]).toEqual([true, 13]);
    await loop.proofloop("stop");
    expect([(await running).json.reason, (await loop.run()).code]).toEqual(["stopped", 250]);
    expect((await loop.start(["resume"], { env: { PROOFLOOP_ROLE: "maker" } }).done).code).toBe(2);
    await loop.proofloop("resume");
    expect((await loop.run()).code).toBe(0);
  });

  test("when a check exits 250", async () => {
    using loop = new Loop({ contract: { criteria: [criterion("total", { check: "exit 250" })] } });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["stopped", 0]);
  });

  test("with nothing to do, under --if-red", async () => {
    using loop = new Loop({ contract: { criteria: [criterion("label")] } });
    expect([(await loop.run("--if-red")).json.reason, loop.calls("checker")]).toEqual(["nothing-to-do", 0]);
  });

  test("with the maker's question", async () => {
    using loop = new Loop({ maker: `echo '{"blocked": "Which currency?", "options": ["EUR"]}'`, checker: PASS });
    expect((await loop.run()).code).toBe(12);
    expect((await loop.status()).criteria[0].parked).toEqual({
      question: "Which currency?",
      options: ["EUR"],
      by: "maker",
    });
  });

  test("refused, if the check's program is missing behind a shell", async () => {
    using loop = new Loop({ contract: { criteria: [criterion("total", { check: "cd src && no-such-tool" })] } });
    const { code, stderr } = await loop.run();
    expect([code, loop.calls("maker")]).toEqual([2, 0]);
    expect(stderr).toContain("no-such-tool");
  });

  test.each(ISOLATIONS)(
    "by kill -9 %s, with no agent left, and a changed contract is then not trusted",
    async (_where, contract) => {
      const edit = 'echo Or not. >> "$BOX/../project/loop-contract.md"';
      using loop = new Loop({
        contract: { workspace: { ...contract.workspace, sandbox: "off" } },
        maker: `[ $N = 1 ] || { ${FIX}; exit; }; ${edit}; ${HANG}`,
      });
      const first = loop.start(["run"]);
      await loop.reached("working");
      first.child.kill("SIGKILL");
      await until(() => !isAlive(loop.read("../box/pid")));
      expect((await loop.run()).stderr).toContain("--accept-contract");
      expect([(await loop.run("--accept-contract")).code, (await loop.status()).iterations]).toEqual([0, 2]);
    },
  );
});
