import { expect, test } from "bun:test";
import { criterion, Loop, spend, verdict } from "../support/loop.ts";
import { installed } from "../support/project.ts";
import { launch, open } from "./browser.ts";

const pageOf = async (loop) => (await loop.proofloop("report", "--out", "-")).stdout;

test("a chart does not round a small cost to zero", async () => {
  using loop = new Loop({ maker: spend({ usd: 0.004 }), contract: { budget: { iterations: 1 } } });
  await loop.run();
  expect(await pageOf(loop)).toMatch(/class="amount"[^>]*>0\.0040</);
});

test("a campaign without an iteration speaks of none", async () => {
  using loop = new Loop({ contract: { criteria: [criterion("label")] } });
  await loop.run("--if-red");
  expect(await pageOf(loop)).toContain("0 at the baseline.");
});

test("a check that only shelved work made green counts as red again", async () => {
  using loop = new Loop({
    maker: "touch $PROOFLOOP_CRITERION",
    checker: `if [ $N = 1 ]; then ${verdict("escalate")}; else ${verdict("pass")}; fi`,
    contract: { criteria: ["a", "b"].map((id) => criterion(id, { check: `test -f ${id}` })) },
  });
  await loop.run();
  const { metrics } = (await loop.proofloop("report", "--json")).json;
  expect(metrics.iterations.map(({ health }) => health.redChecks)).toEqual([2, 1]);
});

test.if(installed("chromium"))(
  "a right-to-left question starts on the right, with a Latin word in it too",
  async () => {
    using loop = new Loop({ maker: `echo '${JSON.stringify({ blocked: "האם VAT כלול" })}'` });
    await loop.run();
    await using browser = await launch();
    const { page } = await open(browser, (await loop.proofloop("report")).stdout.trim());
    const [first, last] = await page.$eval(".asked", (asked) => {
      const text = document.createTreeWalker(asked, NodeFilter.SHOW_TEXT).nextNode();
      return [0, text.length - 1].map((offset) => {
        const range = new Range();
        range.setStart(text, offset);
        range.setEnd(text, offset + 1);
        return range.getBoundingClientRect().x;
      });
    });
    expect(first).toBeGreaterThan(last);
  },
);
