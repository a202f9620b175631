import { expect, test } from "bun:test";
import { readRuling } from "../../src/review/ruling.ts";
import { criterion, FIX, Loop, ofType, PASS, SHOP } from "../support/loop.ts";

const says = (object) => `echo '${JSON.stringify(object)}'`;
const allow = (quote) => says({ ruling: "allow", quote, reason: "It is asked for." });
const DOLLARS = "sed -i 's/EUR/USD/' src/label.sh test/label.sh";
const WISH = {
  criteria: [{ id: "usd", claim: "Labels show USD, not EUR.", failsIf: "They do not." }],
  gates: ["./test/label.sh"],
};

/** The checker's program plays the referee too. */
function refereed(ruling, { checker = PASS, ...options }) {
  const referee = `echo call >> "$BOX/referee.calls"; cp "$BOX/checker.prompt.$N" "$BOX/referee.prompt.1"; ${ruling}`;
  const loop = new Loop({
    contract: WISH,
    ...options,
    checker: `if [ $PROOFLOOP_ROLE = referee ]; then ${referee}; else ${checker}; fi`,
  });
  loop.write({ "../box/referee.calls": "" });
  return loop;
}

test.concurrent("a change that the claim calls for lands, with its quote in the commit", async () => {
  using loop = refereed(allow("labels show usd"), { maker: `${DOLLARS}; echo believe-me` });
  const result = await loop.run();
  expect([result.json.reason, loop.calls("maker"), loop.calls("referee")]).toEqual(["goal-met", 1, 1]);
  expect(loop.sh("git log -1 --format=%B proofloop/loop")).toMatch(/test\/label\.sh.*"labels show usd"/s);
  for (const words of ['+[ "$(label 7)" = "USD 7" ]', "FAIL the label names the currency"])
    expect(loop.prompt("referee", 1)).toContain(words);
  expect(loop.prompt("referee", 1)).not.toContain("believe-me");
  expect((await loop.run()).json.reason).toBe("goal-met");
});

test.concurrent.each([
  ["denies", says({ ruling: "deny", reason: "keep the euro" }), "keep the euro"],
  ["invents its quote", allow("Tests may change"), "does not stand in"],
  ["gives no ruling", "echo Fine by me.", "does not end with a ruling"],
])("a referee that %s is paid once, and the next maker learns why", async (_, ruling, words) => {
  using loop = refereed(ruling, { maker: DOLLARS });
  expect([(await loop.run()).json.reason, loop.calls("referee"), loop.landed("test/label.sh")]).toEqual([
    "stalled",
    1,
    SHOP["test/label.sh"].trim(),
  ]);
  expect(loop.prompt("maker", 2)).toContain(words);
});

test.concurrent("no referee is asked about work that is red with its own tests, or that breaks another rule", async () => {
  const maker = `case $N in 1) sed -i 's/EUR/USD/' test/label.sh;; *) ${DOLLARS}; echo >> src/total.sh;; esac`;
  using loop = refereed(allow("Labels show USD"), {
    maker,
    contract: { ...WISH, workspace: { protect: ["src/total.sh"] } },
  });
  expect([(await loop.run()).json.reason, loop.calls("referee")]).toEqual(["stalled", 0]);
});

test.concurrent("only a person's word frees a check that was red at the baseline", async () => {
  const ruling = `if grep -q "by the piece" "$BOX/referee.prompt.1"; then ${allow("We sell by the piece")}; else ${allow("total is right")}; fi`;
  using loop = refereed(ruling, { maker: "sed -i 's/= 750/= 250/' test/total.sh", contract: {} });
  expect([(await loop.run()).json.reason, loop.calls("referee")]).toEqual(["stalled", 0]);
  await loop.proofloop("steer", "Be quick.");
  await loop.run("--fresh");
  expect([loop.landed("test/total.sh"), loop.calls("referee")]).toEqual([SHOP["test/total.sh"].trim(), 1]);
  await loop.proofloop("steer", "We sell by the piece, so the test is wrong.");
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "allowed")[0].source]).toEqual(["goal-met", "operator"]);
});

test.concurrent("an allowed change goes with its shelved work, and is not paid for again when that comes back", async () => {
  const maker = `case $PROOFLOOP_CRITERION-$N in usd-1) ${DOLLARS}; ${says({ blocked: "Sure?" })};; total-*) ${FIX};; esac`;
  using loop = refereed(allow("Labels show USD"), {
    maker,
    contract: { ...WISH, criteria: [...WISH.criteria, criterion("total")] },
  });
  expect([(await loop.run()).json.reason, loop.landed("test/label.sh")]).toEqual([
    "needs-human",
    SHOP["test/label.sh"].trim(),
  ]);
  expect(loop.sh("git log -1 --format=%B proofloop/loop")).not.toContain("referee");
  await loop.proofloop("answer", "usd", "Yes", "--later");
  expect([(await loop.run()).json.reason, loop.landed("test/label.sh"), loop.calls("referee")]).toEqual([
    "goal-met",
    expect.stringContaining("USD"),
    1,
  ]);
});

test.each([
  ["rename “label” to  FORMAT", "allow"],
  ["", "deny"],
  ["...", "deny"],
  ["name", "deny"],
])("the quote %j", (quote, ruling) => {
  expect(
    readRuling(JSON.stringify({ ruling: "allow", quote }), { contract: ["Rename `label` to format."], operator: [] })
      .ruling,
  ).toBe(ruling);
});

test.concurrent.each([
  ["mends it", FIX, "goal-met"],
  ["fails too", "echo 3 > src/try", "stalled"],
])(
  "a criterion that would stall goes to the stronger maker, which %s, and the next goes back to the first",
  async (_, work, reason) => {
    using loop = new Loop({
      maker: "if [ $PROOFLOOP_CRITERION = total ]; then echo $N > src/try; else touch src/done; fi",
    });
    loop.write({ "../box/strong": `#!/bin/sh\ncat >> "$BOX/strong.prompt"; ls src >> "$BOX/strong.saw"; ${work}\n` });
    const command = (name) => ({ agent: "command", command: [`${loop.box}/${name}`] });
    loop.contract({
      criteria: [criterion("total"), criterion("next", { check: "test -e src/done" })],
      maker: { ...command("maker"), escalate: command("strong") },
    });
    const result = await loop.run();
    expect([result.json.reason, loop.calls("maker"), loop.read("../box/strong.saw"), loop.landed("src/try")]).toEqual([
      reason,
      3,
      "label.sh\ntotal.sh\n",
      undefined,
    ]);
    expect(loop.read("../box/strong.prompt")).toContain("after changes to src/try");
  },
);

test.concurrent("work that a person accepts gets its own verdict before it lands", async () => {
  const maker = `if [ $PROOFLOOP_CRITERION = usd ]; then ${DOLLARS}; elif [ -e "$BOX/go" ]; then ${FIX}; fi`;
  using loop = refereed(says({ ruling: "deny" }), {
    maker,
    contract: { ...WISH, criteria: [criterion("total"), ...WISH.criteria], budget: { iterations: 9 } },
  });
  await loop.run();
  loop.write({ "../box/go": "" });
  await loop.proofloop("accept");
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "landed")[0].criteria]).toEqual(["goal-met", ["usd"]]);
  expect(loop.sh("git diff --name-only proofloop/loop~ proofloop/loop")).toBe("src/total.sh");
});

test.concurrent("a ruling does not cover the tests that earlier commits added", async () => {
  const maker = `if [ $N = 1 ]; then ${FIX}; echo true > test/more.sh; else ${DOLLARS}; fi`;
  using loop = refereed(allow("Labels show USD"), {
    maker,
    contract: { ...WISH, criteria: [criterion("total"), ...WISH.criteria] },
  });
  expect(ofType(await loop.run(), "allowed")[0].files).toEqual(["test/label.sh"]);
});
