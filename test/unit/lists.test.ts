import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { readWith } from "../../src/host/lists.ts";
import {
  combined,
  inOrder,
  marked,
  newsIn,
  readList,
  withDeferrals,
  withMarksOf,
  withUnreachable,
} from "../../src/plan/lists/index.ts";
import { LISTS } from "../support/lists.ts";
import { Project } from "../support/project.ts";

const read = (text, file = "plan") => readList({ text, file, project: "/nowhere" });
const workOf = ({ items }) => inOrder(withUnreachable(items).filter(({ done, leftOut }) => !done && !leftOut));
const work = async (text) => workOf(await read(text));
const titles = async (text) => (await work(text)).map(({ title }) => title);
const finish = (list) => marked(list, new Map(workOf(list).map(({ id, claim }) => [id, claim])));
const jsonl = (...issues) => issues.map((issue) => `${JSON.stringify(issue)}\n`).join("");

describe.each(Object.entries(LISTS))("%s", (_file, { text, finished }) => {
  const forms = [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, `\n${text.replace("\n", "\r\n").trimEnd()}`];

  test("gives its open items in order, from a file or a command", async () => {
    for (const list of [await read(text), await readList({ text, project: "/nowhere" })])
      expect(workOf(list).map(({ claim }) => claim.match(/\w+ works/)[0])).toEqual(["Discount works", "Receipt works"]);
  });

  test("is marked with no other byte changed, and opened again to what it was", async () => {
    for (const form of forms) {
      const [before, after] = [await read(form), await read(finished(form))];
      expect([finish(before), workOf(after)]).toEqual([finished(form), []]);
      expect(marked(after, new Map(workOf(before).map(({ id }) => [id, false])), before)).toBe(form);
    }
  });

  test("keeps an item open in the user's copy if they have added to it", async () => {
    const [loops, users] = [await read(finished(text)), await read(text.replace("Receipt works", "Receipt prints"))];
    expect(await titles(await withMarksOf(loops, users))).toEqual([expect.stringContaining("Receipt")]);
    expect((await newsIn(users, loops, await read(text))).map(({ asks }) => asks)).toEqual([
      expect.stringContaining("Receipt prints"),
    ]);
    expect([await newsIn(await read(text), loops), await newsIn(users, loops, users)]).toEqual([[], []]);
  });

  test("is read or refused wherever it is cut, and marking it keeps its ids", async () => {
    const property = fc.asyncProperty(fc.nat(text.length), fc.nat(40), async (at, length) => {
      const list = await read(text.slice(0, at) + text.slice(at + length)).catch((error) => {
        expect(error.message).toMatch(/^The plan plan (?:cannot be read: (?:its JSON|the \w+ at|line)|holds no work)/);
      });
      const ids = (one) => one.items.map(({ id }) => id);
      if (list) expect(ids(await read(finish(list)))).toEqual(ids(list));
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe("Markdown", () => {
  test("a plain box keeps the id that stored campaigns know it by", async () => {
    const items = await work("# Plan\n\n## Now\n\n- [ ] Write _one_\n- [ ] Write *one*\n");
    expect(items.map(({ id }) => id)).toEqual(["plan-aa8778d9", "plan-39f223ca"]);
  });

  test("a box has what stands beneath it, however it is drawn", async () => {
    const plan =
      "- [ ] Parse:\n  - dates\n  - [ ] Money\n\n  In UTC.\n- [] Empty\n-\u00a0[~]\u00a0Begun\n- [ x] Done\n";
    expect((await read(plan)).items.flatMap(({ asks, done }) => (done ? [] : asks))).toEqual([
      "Parse:\n\n- dates\n\nIn UTC.",
      "Money",
      "Empty",
      "Begun",
    ]);
  });

  test("a box has its heading, and the prose and code up to the next box", async () => {
    const plan =
      "## Cart\n\n- [ ] Round\n\nTo even:\n\n```\n- [ ] x\n```\n\n<!-- - [ ] y -->\n\n- [ ] Add\n\n---\n\nEnd.\n";
    expect((await work(plan)).map(({ claim }) => claim)).toEqual([
      "Round\n\nTo even:\n\n```\n- [ ] x\n```\n\nFor context only:\nUnder: Cart",
      "Add\n\nFor context only:\nUnder: Cart",
    ]);
  });

  test.each([
    ["## Task 1: Pay\n- [ ] a\n- [ ] b", ["Task 1: Pay"]],
    ["## Tasks\n### 1. Pay\n- [ ] a\n- [ ] b", ["1. Pay"]],
    ["## Pay\n\n**Acceptance criteria:**\n- [ ] a\n- [ ] b", ["Pay"]],
    ["## Pay\n### Done when\n- [ ] a\n- [ ] b", ["Pay"]],
    ["## [ ] Pay\nSoon.\n## [x] Count", ["Pay"]],
    ["# Task 9: Shop\n- [ ] a\n- [ ] b", ["a", "b"]],
    ["## Story 1: Pay\n- [ ] T001 a (depends on T002)\n- [ ] T002 b", ["T002 b", "T001 a (depends on T002)"]],
    ["- [ ] a\n  - [ ] test\n- [ ] b\n  - [ ] test\n  - [ ]* c", ["test", "a", "test", "b"]],
    ['# Plan\n\n```json\n[{"description": "a", "passes": false}]\n```\n', ["a"]],
    ["## Task 1: A\nDepends on: Task 2\n- [ ] a\n## Task 2: B\n- [ ] b", ["Task 2: B", "Task 1: A"]],
    ["## Task 1: A\n- [ ] a, as the rest depends on Task 2\n## Task 2: B\n- [ ] b", ["Task 1: A", "Task 2: B"]],
    [
      ["One", "Two"].map((part) => `## ${part}\n### Task 1: A\n- [ ] a\n### Task 2: B\n- [ ] b\n`).join(""),
      ["Task 1: A", "Task 2: B", "Task 1: A", "Task 2: B"],
    ],
    ["## Success criteria\n- [ ] a\n## Work\n- [ ] b", ["b", "a"]],
    ["## Low priority\n- [ ] a\n## High priority\n- [ ] b", ["b", "a"]],
    ["## Setup\n- [ ] a\n## Pay (Priority: P1)\n- [ ] b", ["a", "b"]],
    ["## Task 1: Pay\n- [ ] a\n## Design\n### Phase 1: Parsing\nProse.", ["Task 1: Pay"]],
    ["- [ ] a\n\n**Later:**\n- [ ] b\n\nNow:\n- [ ] c\n- [ ]* d\n- [ ] (optional) e\n- [ ] ~~f~~", ["a", "c"]],
    ["## Release\n\nThese are done by hand.\n\n- [ ] a\n\n## Code\n- [ ] b", ["b"]],
  ])("%j has the items %j", async (plan, wanted) => {
    expect(await titles(plan)).toEqual(wanted);
  });

  test.each([
    [true, ["Optional", "🔮 Future enhancements", "Phase 4: Polish (nice to have)", "Out of scope", "Deferred to v2"]],
    [true, ["Manual testing", "Post-Completion", "Steps for a human", "Won't do", "5. Stretch goals"]],
    [
      false,
      ["Optional parameters", "Deferred loading", "Manual override", "Future-proof ids", "Backlog", "Low priority"],
    ],
  ])("left out is %p under %j", async (isLeftOut, headings) => {
    for (const heading of headings) {
      const { items } = await read(`## ${heading}\n### More\n- [ ] a\n## Now\n- [ ] b\n`);
      expect(items.map(({ leftOut }) => leftOut)).toEqual([isLeftOut ? `under "${heading}"` : undefined, undefined]);
    }
  });

  test("phases without boxes go to the planner in turn, and are marked in their status line or heading", async () => {
    const plan =
      "## Phase 1: A ✅\n## Phase 2: B\n**Status:** In progress\n### Step 1\nRead.\n## Phase 3: C\n1. Print.\n";
    const [second, third, ...more] = await work(plan);
    expect([second, third, more]).toMatchObject([
      { asks: "Phase 2: B\n\n### Step 1\nRead.", needsPlan: true, needs: [] },
      { asks: "Phase 3: C\n\n1. Print.", needsPlan: true, needs: [second.id] },
      [],
    ]);
    const finished = await read(finish(await read(plan)));
    expect(finished.text).toBe(plan.replace("In progress", "Complete").replace(": C\n", ": C (done)\n"));
    expect(finished.items.at(-1)).toMatchObject({ id: third.id, asks: third.asks, done: true });
    expect(marked(finished, new Map([[third.id, false]]))).toBe(plan.replace("In progress", "Complete"));
  });

  test.each([
    ["tagged", "## Phase 1: A\n## Phase 2: B (deferred)\n## Phase 3: C\n"],
    ["given a status", "## Phase 1: A\n## Phase 2: B\nStatus: deferred\n## Phase 3: C\n"],
  ])("a phase that the user has %s is left out, and the next does not wait for it", async (_, theirs) => {
    const [loops, users] = [await read("## Phase 1: A\n## Phase 2: B\n## Phase 3: C\n"), await read(theirs)];
    const left = (before) => workOf({ items: withDeferrals(loops, users, before) }).map(({ title }) => title.at(-1));
    expect([left(loops), left(users)]).toEqual([
      ["A", "C"],
      ["A", "B", "C"],
    ]);
  });

  test("a box that the user moves out of a deferred section is news, and is marked where they put it", async () => {
    const [before, loops] = await Promise.all([" ", "x"].map((mark) => read(`- [${mark}] One\n## Later\n- [ ] Two\n`)));
    const users = await read("- [ ] One\n- [ ] Two\n## Later\n");
    expect((await newsIn(users, loops, before)).map(({ title }) => title)).toEqual(["Two"]);
    expect(await combined(loops, users, before)).toBe("- [x] One\n- [ ] Two\n## Later\n");
  });

  test("the user's new boxes join what only the loop's plan says", async () => {
    const users = await read("- [ ] One\n- [ ] Two\n\n  In full.\n");
    expect(await combined(await read("- [x] One\r\n\r\nA remark.\r\n"), users)).toBe(
      "- [x] One\r\n\r\nA remark.\r\n- [ ] Two\r\n\r\n  In full.\r\n",
    );
  });
});

describe("JSON", () => {
  test("a story without its flag gains one, and its own fields count", async () => {
    const list = await read('{"stories": [{"title": "Pay", "api_notes": "POST /pay"}]}');
    expect([list.items[0].claim, finish(list)]).toEqual([
      "Pay\n\nApi notes: POST /pay",
      '{"stories": [{"title": "Pay", "api_notes": "POST /pay", "passes": true}]}',
    ]);
  });

  test.each([
    ['{"title": "Shop", "features": [{"name": "A", "passes": false}]}', "false", "true"],
    [jsonl({ title: "B", passes: true }, { title: "A", passes: false }), "false", "true"],
    ['[{"title": "B", "status": "Completed"}, {"title": "A", "status": "To do"}]', "To do", "Completed"],
    [jsonl({ id: "a", title: "A", status: "open" }), "open", "closed"],
  ])("%j is marked in its own words", async (text, open, done) => {
    expect([await titles(text), finish(await read(text))]).toEqual([["A"], text.replace(open, done)]);
  });

  test("Task Master's tag in use is worked, and the others are left out", async () => {
    using project = new Project({ ".taskmaster/state.json": '{"currentTag": "web"}' }, { git: false });
    const text = JSON.stringify({
      master: { tasks: [{ id: 1, title: "A" }] },
      web: { tasks: [{ id: 1, title: "B" }] },
    });
    const list = await readList({ text, file: ".taskmaster/tasks/tasks.json", project: project.dir });
    expect([workOf(list).map(({ id }) => id), await titles(text)]).toEqual([["plan-web-1"], ["A"]]);
  });

  test("an epic follows its issues, and what needs a deferred issue is left out", async () => {
    const on = (id, type) => [{ depends_on_id: id, type }];
    const text = jsonl(
      { id: "e", title: "Epic", status: "open", priority: 0 },
      { id: "e.1", title: "Child", status: "open", dependencies: on("e", "parent-child") },
      { id: "d", title: "Deferred", status: "deferred" },
      { id: "w", title: "Waits", status: "open", dependencies: on("d", "blocks") },
      { id: "r", title: "Related", status: "open", dependencies: on("d", "related") },
    );
    expect(await titles(text)).toEqual(["Child", "Epic", "Related"]);
  });

  test.each([
    ['{"userStories": [\n{"title": "A"}\n{"title": "B"}]}', "broken at line 3"],
    [`${jsonl({ title: "A" })}{"title":\n`, "broken at line 2"],
    ['{"userStories": [\n{"id": 1}]}', 'line 2 has no "title"'],
    ['{"name": "shop"}', "holds no work"],
    ["", "holds no work"],
    [
      '{"tasks": [{"id": 1, "title": "A", "dependencies": [2]}, {"id": 2, "title": "B", "dependencies": [1]}]}',
      'wait for each other: "A", "B"',
    ],
  ])("%j is refused", async (text, cause) => {
    await expect(work(text)).rejects.toThrow(cause);
  });
});

test("a reader's marks may not overlap, or leave the text", async () => {
  const mark = (start, end) => ({ start, end, done: "x", open: " " });
  for (const marks of [[mark(0, 2), mark(1, 3)], [mark(2, 9)]]) {
    const reader = { name: "bad", files: ["*"], read: () => [{ title: "A", marks }] };
    await expect(readWith([reader], { text: "abc", project: "/nowhere" })).rejects.toThrow("overlaps");
  }
});

test.each([
  ["blocks.", ["B", "A"]],
  ["Blocked_By", ["B", "A"]],
  ["waits-for", ["B", "A"]],
  ["discovered-from", ["A", "B"]],
  ["blokcs", ["B"]],
])("a bead's link of the type %s is never dropped in silence", async (type, order) => {
  const text = jsonl(
    { id: "a", title: "A", status: "open", dependencies: [{ depends_on_id: "b", type }] },
    { id: "b", title: "B", status: "open" },
  );
  expect(await titles(text)).toEqual(order);
  if (order.length === 1) expect((await read(text)).items[0].leftOut).toContain('unknown type "blokcs"');
});
