// Made-up ledgers, for sizes and figures that a short run does not have.
import { expect, test } from "bun:test";
import { accountOf } from "../../src/views/report/account.ts";
import { htmlReport } from "../../src/views/report/html/page.ts";
import { markdownReport } from "../../src/views/report/markdown.ts";
import { reportOf, withDiffs } from "../../src/views/report/model.ts";
import { rendered, tagsOf } from "./gfm.ts";
import { longCampaign } from "./long-campaign.ts";

const from = (events) => reportOf(accountOf(events), { name: "loop", liveness: { running: false } });

test("with 100,000 events the page stays small, and the metrics count everything", () => {
  const report = from(longCampaign({ iterations: 12_500, criteria: 2, text: "Some words." }));
  expect(report.ledger.events).toBeGreaterThan(100_000);
  expect(report.metrics).toMatchObject({
    total: { usd: 1250 },
    defectsCaught: { guard: 6250 },
    verdicts: { fail: 6250 },
  });
  const page = htmlReport(report);
  expect(page.length).toBeLessThan(400_000);
  expect(page).toContain("12,402 earlier entries left out");
});

test("unknown spend and uncounted tests are never drawn as zero", () => {
  const events = [...longCampaign({ iterations: 2, criteria: 2, text: "Some words." })];
  const page = htmlReport(from(events.map((event) => ({ ...event, usage: {}, tests: undefined }))));
  expect([...page.matchAll(/class="amount"[^>]*>(.*?)</g)].map(([, amount]) => amount)).toEqual([
    "2",
    "2",
    "2",
    "?",
    "?",
  ]);
  expect(page).toContain("<h3>Red checks</h3>");
  expect(page).not.toContain("$0");
});

test.each(["<|>".repeat(3000), "語 @a ".repeat(3000)].map((text, index) => [index, text]))(
  "the Markdown fits GitHub's limit whatever was written (%d)",
  (_index, text) => {
    const file = { path: text, added: 1, removed: 1, lines: Array(20).fill(text), linesLeftOut: 0 };
    const diff = { gone: false, changed: 99, added: 1, removed: 1, files: Array(5).fill(file) };
    const markdown = markdownReport(withDiffs(from(longCampaign({ iterations: 60, criteria: 40, text })), () => diff));
    expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
    expect(markdown).toContain("left out for length");
    expect(markdown).toContain("proofloop answer c0 1");
    expect(tagsOf(rendered(markdown)).filter((tag) => tag === "h3")).toHaveLength(7);
  },
);
