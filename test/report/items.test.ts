// What `status`, the end of a run and the report say of each item.
import { expect, test } from "bun:test";
import { describeEvent } from "../../src/views/event-lines.ts";
import { itemsOf } from "../../src/views/items.ts";
import { tasksOf } from "../../src/views/live/now.ts";
import { accountOf } from "../../src/views/report/account.ts";
import { htmlReport } from "../../src/views/report/html/page.ts";
import { markdownReport } from "../../src/views/report/markdown.ts";
import { reportOf } from "../../src/views/report/model.ts";
import { statusText } from "../../src/views/status-text.ts";
import { criterion, FIX, Loop, PASS, spend } from "../support/loop.ts";

const says = (object) => `echo '${JSON.stringify(object)}'`;
const DOLLARS = "sed -i 's/EUR/USD/' src/label.sh test/label.sh";
const USD = { id: "usd", claim: "Labels show USD, not EUR.", failsIf: "They do not." };
const ruling = (object, checker = PASS) =>
  `if [ $PROOFLOOP_ROLE = referee ]; then ${says(object)}; else ${checker}; fi`;
const printed = async (loop, ...command) => (await loop.proofloop(...command)).stdout;
const withoutTags = (page) => page.replace(/<[^>]*>/g, "").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

test.concurrent("every view names each item's commit, files, tests, doubts, maker and cost", async () => {
  const findings = [{ severity: "minor", summary: "The README still says EUR.", outOfScope: true }];
  const pass = says({ verdict: "pass", evidence: [{ action: "read", observed: "USD" }], findings });
  using loop = new Loop({
    maker: `case $PROOFLOOP_CRITERION in usd) ${spend({ usd: 0.25 })}; ${DOLLARS}; echo 'test("zero", () => {});' > test/zero.test.js;; *) echo $N > src/try;; esac`,
    checker: ruling(
      { ruling: "allow", quote: "Labels show USD", reason: "It is asked for." },
      `if [ -e "$BOX/doubted" ]; then ${PASS}; else touch "$BOX/doubted"; ${pass}; fi`,
    ),
  });
  loop.write({ "../box/strong": `#!/bin/sh\ncat > /dev/null; ${FIX}\n` });
  const command = (name) => ({ agent: "command", command: [`${loop.box}/${name}`] });
  loop.contract({
    criteria: [USD, criterion("total", { needs: ["usd"] })],
    gates: ["./test/label.sh"],
    maker: { ...command("maker"), escalate: command("strong") },
  });
  const run = await printed(loop, "run");
  const [total, usd] = loop.sh("git log -2 --format=%H proofloop/loop").trim().split("\n");
  const page = withoutTags(await printed(loop, "report", "--format", "html", "--out", "-"));
  const markdown = await printed(loop, "report", "--format", "markdown");
  const tops = [page, markdown].map((text) => text.split("Criteria and evidence")[0]);
  for (const view of [run.split("goal-met:")[1], await printed(loop, "status"), ...tops])
    for (const words of [
      `${usd.slice(0, 8)} by command: src/label.sh, test/label.sh, test/zero.test.js`,
      `${total.slice(0, 8)} by command (the stronger maker): src/total.sh`,
      'test/zero.test.js ("zero")',
      `test/label.sh, allowed by the referee on the goal's words "Labels show USD"`,
      "The README still says EUR. (minor, out of scope)",
      "at least $0.25",
      "unknown, in",
      `git show ${usd.slice(0, 8)}`,
    ])
      expect(view.replaceAll("`", "")).toContain(words);
  expect((await loop.proofloop("status", "--json")).json.items).toMatchObject([
    { id: "usd", commits: [{ commit: usd, permissions: [{ source: "contract" }] }], cost: { usd: 0.25 } },
    { id: "total", commits: [{ commit: total, maker: { escalated: true }, tests: [] }], cost: { usd: null } },
  ]);
  expect(run).toMatch(/referee +started.*\n +referee +ended.*\n +referee +allows.*\n +allowed +test\/label\.sh/);
  const { timeline } = (await loop.proofloop("report", "--json")).json;
  const labels = timeline.flatMap(({ steps }) => steps.map(({ label }) => label));
  expect(labels.filter((label) => /referee|allowed|escalated/.test(label))).toEqual([
    "referee",
    "referee",
    "allowed",
    "escalated",
  ]);
});

test.concurrent("a change that the referee denied is offered, though later iterations were parked", async () => {
  using loop = new Loop({
    contract: { criteria: [USD, criterion("total")], gates: ["./test/label.sh"] },
    maker: `if [ $PROOFLOOP_CRITERION = usd -a ! -e "$BOX/tried" ]; then touch "$BOX/tried"; ${DOLLARS}; else ${says({ blocked: "What now?" })}; fi`,
    checker: ruling(
      { ruling: "deny", reason: "Keep the euro." },
      `if grep -q USD src/label.sh; then ${PASS}; else ${says({ verdict: "fail", findings: [{ severity: "major", summary: "Still EUR." }] })}; fi`,
    ),
  });
  const run = await printed(loop, "run");
  const { items, iterations } = (await loop.proofloop("status", "--json")).json;
  const { iteration } = items[0].proposed;
  expect(iteration).toBeLessThan(iterations);
  for (const view of [run.split("needs-human:")[1], await printed(loop, "status")]) {
    expect(view).toMatch(
      /set aside: iteration \d changed test\/label\.sh\n +why: .*pinned ones\.\n +referee: Keep the euro\./,
    );
    expect(view.split("Next:")[1]).toContain(`\`proofloop accept ${iteration}\``);
  }

  await loop.proofloop("accept", `${iteration}`);
  loop.script({ maker: FIX });
  await loop.run();
  const status = await printed(loop, "status");
  expect(status).toContain(`tests changed: test/label.sh, taken by you with \`proofloop accept ${iteration}\``);
  expect(status).not.toContain("takes it");
});

/** A checklist as an earlier release recorded it, whose last item is parked. */
function checklist(count, ...more) {
  const ids = Array.from({ length: count }, (_, index) => `c${index}`);
  const criteria = ids.map((id) => ({ id, claim: `Add ${id}`, definition: id, needs: [], risk: 1 }));
  const terms = { goal: "All", criteria, gates: [], budget: { iterations: count, time: 3.6e9, stall: 2 } };
  const work = ids.slice(0, -1).flatMap((criterion, index) => {
    const [iteration, tree] = [index + 1, `t${index + 1}`];
    return [
      { type: "iteration-started", iteration, criterion, tree: `t${index}`, head: "h" },
      { type: "call-started", role: "maker", agent: "codex", criterion, log: tree },
      { type: "call-ended", role: "maker", usage: { usd: 1 }, ended: "exited", exit: 0 },
      { type: "attempt", iteration, tree, changed: 1, files: [`${criterion}.js`], tampering: [] },
      { type: "verdict", criterion, definition: criterion, verdict: "pass", tree, evidence: [], findings: [] },
      { type: "landed", criteria: ids.slice(0, iteration), commit: `k${iteration}`, tree },
      { type: "iteration-ended", iteration, criterion, outcome: "verified" },
    ];
  });
  const entries = [
    { type: "run-started", version: "0", plugins: [], mark: "m" },
    { type: "campaign-started", terms, tree: "t0", head: "h" },
    ...work,
    { type: "parked", criterion: ids.at(-1), question: "Which?", options: [], by: "maker" },
    ...more,
  ];
  return accountOf(entries.map((entry, seq) => ({ ...entry, seq, at: new Date(seq * 1000).toISOString(), hash: "h" })));
}

test("an older ledger gives each item its own commit, and claims nothing about tests", () => {
  expect(itemsOf(checklist(3).state).map(({ commits }) => commits)).toMatchObject([
    [{ commit: "k1", files: ["c0.js"], maker: { agent: "codex" }, tests: null }],
    [{ commit: "k2", files: ["c1.js"], sharedWith: 0 }],
    [],
  ]);
});

test("a call that judges several items is shared, and one under way is unknown", () => {
  const { state } = checklist(
    3,
    { type: "call-started", role: "checker", agent: "codex", criterion: "c0,c1", log: "a" },
    { type: "call-ended", role: "checker", log: "a", usage: { usd: 0.5 }, ended: "exited", exit: 0 },
    { type: "call-started", role: "checker", as: "referee", agent: "codex", criterion: "c2", log: "b" },
  );
  expect(itemsOf(state).map(({ cost }) => cost.usd)).toEqual([1.25, 1.25, null]);
  expect(tasksOf({ state, activity: { calls: {} }, now: 0 })).toMatchObject([{ by: "referee" }]);
});

test("of 500 items every view shows few, and first the one that waits", () => {
  const account = checklist(500, { type: "run-ended", reason: "needs-human", detail: "Which?", exit: 12 });
  const liveness = { running: false };
  const [summary, status] = [describeEvent(account.last, account.state), statusText(account.state, liveness)];
  expect(summary.split("\n").length).toBeLessThan(50);
  expect(status.split("\n").length).toBeLessThan(120);
  const report = reportOf(account, { name: "loop", liveness });
  for (const view of [summary, status, markdownReport(report), htmlReport(report)])
    expect(view).toMatch(/proofloop answer c499.*Add c0.*And 4\d\d more: 4\d\d stale/s);
  expect(report.items).toHaveLength(500);
});

test("a verdict on an earlier tree is reported as stale", () => {
  const report = reportOf(checklist(3), { name: "loop", liveness: { running: false } });
  expect(report.criteria.map(({ verdict }) => verdict?.stale)).toEqual([true, false, undefined]);
  expect(htmlReport(report)).toContain("stale, made on tree");
});
