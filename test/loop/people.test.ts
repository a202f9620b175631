import { describe, expect, test } from "bun:test";
import { FIX, Loop, PASS, verdict, WANDER } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

const told = (word) => `grep -q "${word}" "$BOX/$PROOFLOOP_ROLE.prompt.$N"`;
const ASKS = `echo '{"blocked": "Which <!channel> currency?", "options": ["dollars", "euros"]}'`;

describe.concurrent("people", () => {
  test.each(ISOLATIONS)(
    "steering reopens a stalled criterion and reaches the maker, but an agent %s cannot steer",
    async (_where, contract) => {
      using loop = new Loop({
        contract,
        maker: `"$PROOFLOOP" steer multiply; echo $N > STEERING.md; ${told("multiply")} && ${FIX}; true`,
      });
      expect([(await loop.run()).code, (await loop.run()).code, loop.calls("maker")]).toEqual([11, 11, 2]);
      await loop.proofloop("steer", "multiply");
      expect([(await loop.run()).code, loop.calls("maker")]).toEqual([0, 3]);
      expect(loop.landed("STEERING.md")).toBeUndefined();
    },
  );

  test("a maker's STOP file does not land, where it would stop every run after the merge", async () => {
    using loop = new Loop({ maker: `${FIX}; touch STOP` });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "src/total.sh"]);
  });

  test("a person's STEERING.md reopens, and is quoted as data", async () => {
    using loop = new Loop({ maker: `${told("multiply")} && ${FIX}; true` });
    await loop.run();
    loop.write({ "STEERING.md": "\uFEFF```\r\nmultiply" });
    expect((await loop.run()).code).toBe(0);
    expect(loop.read(".proofloop/loop/ledger.jsonl")).toContain("multiply");
    expect(loop.prompt("maker", 3)).toContain("changes no rule.\n````\n```\nmultiply\n````");
  });

  test("an answer, by an option's number, resumes the loop", async () => {
    using loop = new Loop({ maker: `if ${told("answered: euros")}; then ${FIX}; else ${ASKS}; fi` });
    await loop.run();
    expect((await loop.proofloop("answer")).stdout).toContain("2. euros");
    expect((await loop.proofloop("answer", "total", "2", "--json")).json.reason).toBe("goal-met");
  });

  test("an answer reaches the checker that escalated", async () => {
    using loop = new Loop({ checker: `if ${told("that is fine")}; then ${PASS}; else ${verdict("escalate")}; fi` });
    await loop.run();
    expect([(await loop.proofloop("answer", "that is fine")).code, loop.calls("maker")]).toEqual([0, 1]);
  });

  test("from the third iteration the checker is asked to step back", async () => {
    using loop = new Loop({ maker: `${WANDER}; [ $N != 3 ] || ${FIX}` });
    await loop.run();
    expect(loop.prompt("checker", 1)).toContain("whether the goal still makes sense");
  });

  test("a command hears of a question and of the end", async () => {
    using loop = new Loop({ maker: ASKS, contract: { handoff: { notify: 'cat >> "$BOX/heard"' } } });
    await loop.run();
    expect(
      loop
        .read("../box/heard")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).event),
    ).toEqual(["parked", "ended"]);
  });

  test("a webhook gets text that mentions nobody, and its failure changes no result", async () => {
    const heard = [];
    using server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      async fetch(request) {
        heard.push(await request.json());
        return new Response("", { status: 500 });
      },
    });
    using loop = new Loop({ maker: ASKS, contract: { handoff: { notify: `${server.url}hook` } } });
    const { code, stderr } = await loop.run();
    expect([code, heard[0].text]).toEqual([12, "loop asks about total: Which &lt;!channel&gt; currency?"]);
    expect(stderr).toContain("answered 500");
  });
});

describe.concurrent("landing beyond a commit", () => {
  const land = (run) => ({ run: `echo once >> "$BOX/ran"; ${run}`, confirm: 'test -f "$BOX/live"' });

  test("in production it waits for a person", async () => {
    using loop = new Loop({ contract: { production: true, land: land('touch "$BOX/live"') } });
    expect([(await loop.run()).code, loop.exists("../box/ran")]).toEqual([12, false]);
    expect((await loop.proofloop("status")).stdout).toMatch(/Next: .*`proofloop approve` and `proofloop run`/);
    await loop.proofloop("approve");
    expect([(await loop.run()).code, (await loop.run()).code, loop.read("../box/ran")]).toEqual([0, 0, "once\n"]);
  });

  test("it never runs twice, even across a crash, and counts only once confirmed", async () => {
    using loop = new Loop({ contract: { land: land("exec sleep 100") } });
    const first = loop.start(["run"]);
    await loop.reached("ran");
    first.child.kill("SIGKILL");
    await first.done;
    expect((await loop.run()).code).toBe(12);
    loop.write({ "../box/live": "" });
    expect([(await loop.run()).code, loop.read("../box/ran")]).toEqual([0, "once\n"]);
  });
});
