import { expect, test } from "bun:test";
import fc from "fast-check";
import { narrator } from "../../src/agents/narrate.ts";
import { apply } from "../../src/ledger/fold.ts";
import { emptyState } from "../../src/ledger/state.ts";
import { abilitiesOf } from "../../src/system/terminal.ts";
import { logLines } from "../../src/views/live/log.ts";
import { paint } from "../../src/views/live/paint.ts";
import { panelLines } from "../../src/views/live/panel.ts";
import { HOSTILE, UNSAFE } from "./support.ts";

const START = Date.parse("2026-01-01T00:00:00Z");

/** A run with `lanes` makers at work on the last of `count` criteria, 90 seconds in. */
function moment({ count = 1, lanes = 1, text = "Edit a.ts", usage, before = [] } = {}) {
  const criteria = Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    claim: text,
    definition: `${n}`,
    needs: [],
  }));
  const busy = criteria.slice(-lanes);
  const terms = { goal: text, criteria, gates: [], budget: { iterations: 10, time: 180_000, usd: 4, stall: 2 } };
  const state = emptyState();
  const events = [
    { type: "run-started", mark: "m" },
    { type: "campaign-started", terms, tree: "t", head: "h" },
    ...before.map((usage) => ({ type: "call-ended", role: "maker", ended: "exited", exit: 0, usage })),
    { type: "iteration-started", iteration: 1, criterion: busy[0].id, tree: "t" },
    ...busy.map(({ id }) => ({ type: "call-started", role: "maker", agent: "codex", criterion: id, log: id })),
  ];
  for (const event of events) apply(state, { ...event, at: new Date(START).toISOString() });
  const calls = Object.fromEntries(busy.map(({ id }) => [id, { text: "Edit a.ts", usage }]));
  return { state, activity: { calls }, now: START + 90_000 };
}

const panel = (given, columns, rows = 30) =>
  panelLines(moment(given), { columns, rows }).map((line) => paint(line, false).trimEnd());

test("a narrow panel stacks its bars, and gives the activity a line of its own", () => {
  expect(panel({ count: 2, usage: { inputTokens: 12_345, usd: 1 } }, 36)).toEqual([
    "─ Iteration 1 of 10 ─────── 1m30s ─",
    " ○ c0  open       Edit a.ts",
    " ▸ c1  open       Edit a.ts",
    " maker   1m30s  c1",
    "   Edit a.ts",
    " iterations █░░░░░░░ 1/10",
    " time       ████░░░░ 1m30s/3m",
    " tokens     12.3k",
    " cost       ██░░░░░░ $1.00/$4.00",
  ]);
});

test("a cost that is unknown is never shown as zero, and one that is partly known is a lower bound", () => {
  const cost = (given) => panel(given, 36).at(-1).replace(/[█░]/g, "").split(/ +/).at(-1);
  expect([
    cost({}),
    cost({ before: [{}] }),
    cost({ before: [{ usd: 1 }] }),
    cost({ before: [{ usd: 1 }], usage: { usd: 2 } }),
  ]).toEqual(["unknown/$4.00", "unknown/$4.00", "≥$1.00/$4.00", "$3.00/$4.00"]);
});

test("of many criteria, the one at work stays in sight and the rest are counted", () => {
  expect(panel({ count: 200 }, 80, 12).join("\n")).toMatch(/ ▸ c199 .*\n {3}and 198 open\n/);
});

test("the panel fits any terminal, whatever the text", () => {
  const text = fc
    .array(fc.constantFrom("word ", "合計", "👩‍👩‍👧", "🇩🇪", "e\u0301", "\n", "\t", HOSTILE), { maxLength: 60 })
    .map((parts) => parts.join(""));
  const given = fc.record({ count: fc.integer({ min: 1, max: 40 }), lanes: fc.integer({ min: 1, max: 20 }), text });
  fc.assert(
    fc.property(given, fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 60 }), (given, columns, rows) => {
      const lines = panel(given, columns, rows);
      expect(lines.length).toBeLessThanOrEqual(Math.max(0, rows - 2));
      expect(
        lines.filter((line) => Bun.stringWidth(line) >= columns || UNSAFE.test(line) || /[\n\t]/.test(line)),
      ).toEqual([]);
      if (rows >= 8 && columns >= 30) expect(lines.join("\n")).toMatch(/maker.*1\/10/s);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test("a long event wraps under its label, and keeps a ref whole", () => {
  const lines = (columns) =>
    logLines(
      { type: "kept" },
      "  kept      What the commit hook wrote there: refs/proofloop/loop/hook-12345678",
      columns,
    ).map((line) => paint(line, false));
  expect(lines(60)).toEqual([
    "  kept      What the commit hook wrote there:",
    "            refs/proofloop/loop/hook-12345678",
  ]);
  expect(lines(30)).toEqual([
    "  kept What the commit hook",
    "    wrote there:",
    "    refs/proofloop/loop/hook-12345678",
  ]);
});

test("an agent's activity is its tool or its last whole line", () => {
  const told = [];
  const narrate = narrator((text) => told.push(text));
  for (const text of ["The key is hun", "ter2.\nAnd hun", "x".repeat(70_000), "\n\n"]) narrate({ type: "text", text });
  narrate({ type: "tool", name: "Edit", detail: "a.ts" });
  for (const text of ["", "One.\nTwo.\n"]) narrate({ type: "reply", text });
  expect(told).toEqual(['"The key is hunter2."', "Edit a.ts", '"Two."']);
});

test.each([
  [true, {}, true, true],
  [true, { NO_COLOR: "1", FORCE_COLOR: "1" }, true, false],
  [true, { NO_COLOR: "", CI: "false" }, true, true],
  [true, { FORCE_COLOR: "0" }, true, false],
  [true, { CI: "1", FORCE_COLOR: "1" }, false, true],
  [false, {}, false, false],
])("a terminal (%p) with %j redraws (%p) and has colours (%p)", (isTerminal, env, redraw, colour) => {
  expect(abilitiesOf(isTerminal, env)).toEqual({ redraw, colour });
});
