// The command, and its JSON and Markdown, on one real run.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { outsideCode, rendered, tagsOf } from "./gfm.ts";
import { MARKUP, night } from "./night.ts";

let [loop, report] = [];
const current = async (...flags) => (await loop.proofloop("report", "--json", ...flags)).json;
beforeAll(async () => {
  loop = night(MARKUP);
  await loop.run();
  report = await current();
}, 120_000);
afterAll(() => loop[Symbol.dispose]());

test("the metrics", async () => {
  const { iterations, total, ...counts } = report.metrics;
  expect(counts).toMatchObject({
    iterationsPerCriterion: { total: 3, discount: 3, vat: 1 },
    verdicts: { pass: 3, fail: 1, escalate: 0, void: 0 },
    defectsCaught: { check: 2, guard: 1, checker: 1 },
    baseline: { failingTests: 6, redChecks: 2 },
  });
  expect(
    iterations.map(({ outcome, maker, checker, health }) => [outcome, maker.usd, checker.usd, health.failingTests]),
  ).toEqual([
    ["violation", 0.42, 0, 6],
    ["drift", 0.61, 0, 6],
    ["verified", 0.37, 0.15, 3],
    ["red", 0.28, 0, 2],
    ["refuted", 0.83, 0.15, 0],
    ["verified", 0.47, 0.15, 0],
    ["parked", null, 0, 0],
  ]);
  const { usd, tokens, callsWithoutUsd, callsWithoutTokens } = (await loop.status()).spent;
  expect(total).toEqual({ calls: 11, usd, tokens, callsWithoutUsd, callsWithoutTokens });
});

test("the evidence is fresh when the run ends, and says what the guard pointed out", () => {
  expect(report.criteria.map(({ status, proof, verdict }) => [status, proof?.stale, verdict?.stale])).toEqual([
    ["met", false, false],
    ["met", false, false],
    ["parked", undefined, undefined],
  ]);
  expect(report.remarks.join()).toContain("Existing test code in test/total.sh was changed");
  const remarked = report.timeline.filter(({ steps }) => steps.some(({ label }) => label === "guard"));
  expect(remarked.map(({ title }) => title)).toEqual(["Iteration 3"]);
  expect(report.work.diff.files.find(({ path }) => path === "receipt.png").withheld).toBe("binary");
});

test("the Markdown has only its own markup", async () => {
  const page = rendered((await loop.proofloop("report", "--format", "markdown")).stdout);
  const own = "h2 h3 p strong em code pre ul li table thead tbody tr th td details summary".split(" ");
  expect(tagsOf(page).filter((tag) => !own.includes(tag))).toEqual([]);
  expect([...page.matchAll(/<h3>(.*?)</g)].map(([, title]) => title)).toEqual([
    "Waiting for you",
    "What happened",
    "Criteria and evidence",
    "Pointed out by the guard",
    "Changes",
    "Attempts set aside",
    "Metrics",
  ]);
  expect(outsideCode(page)).not.toMatch(/@someone|#12|example\.com/);
  for (const part of ["&lt;img src=x", "<code>proofloop answer vat 2</code>", "-is &quot;quantity counts", ">unknown<"])
    expect(page).toContain(part);
});

test("where it is written", async () => {
  const { stdout } = await loop.start(["report"], { cwd: "src" }).done;
  expect(stdout).toBe(`${loop.dir}/.proofloop/loop/report.html\n`);
  expect(loop.sh("git status --porcelain")).toBe("");
  expect((await loop.proofloop("report", "--out", "-")).stdout).toBe(loop.read(stdout.trim()));
  await loop.proofloop("report", "--out", "../out/night.MD");
  expect(loop.read("../out/night.MD")).toStartWith("## ");
  await loop.proofloop("report", "--json", "--out", "../out/night.txt");
  expect(JSON.parse(loop.read("../out/night.txt"))).toEqual(report);
});

test.each([
  [["--format", "markdwon"], 'Did you mean "markdown"'],
  [["--json", "--format", "html"], "disagree"],
  [["--out", "src"], "Could not write"],
  [["--campaign", "2"], "has had 1 campaign"],
])("%j is refused", async (flags, message) => {
  expect(await loop.proofloop("report", ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("every diff survives git gc, and a tree that is gone is said to be", async () => {
  const collect = "git reflog expire --expire=now --all; git gc -q --prune=now";
  loop.sh(collect);
  expect(await current()).toEqual(report);
  loop.sh(`git update-ref -d ${report.rejected[0].ref}; ${collect}`);
  const gone = (await current()).timeline.filter(({ diff }) => diff?.gone);
  expect(gone.map(({ title }) => title)).toEqual(["Iteration 1"]);
  expect((await loop.proofloop("report", "--out", "-")).stdout).toContain("git no longer has these trees");
});

test("the command that it gives for an option answers the question", async () => {
  loop.sh(`${report.questions[0].options[1].command.replace("proofloop", '"$PROOFLOOP"')}`);
  expect(loop.prompt("maker", 8)).toContain("Once, on the order");
  const { summary, questions, metrics } = await current();
  expect([summary.headline, questions]).toEqual(["The goal is met.", []]);
  expect(metrics.outsideIterations.checker).toMatchObject({ calls: 2, usd: 0.3 });
});
