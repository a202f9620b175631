import { describe, expect, test } from "bun:test";

import { Loop, ofType, PASS, verdict } from "../support/loop.ts";
import { commits, ISOLATIONS } from "./support.ts";

const boxes = (...marks) => marks.map((mark, at) => `- [${mark}] Write note ${at + 1}`).join("\n");
const WORK = "echo $N > note-$N";
const PAUSE = `touch "$BOX/working"; until [ -f "$BOX/go" ]; do sleep 0.1; done`;
const FAIL = verdict("fail", [{ severity: "major", summary: "The note is empty." }]);

function checklist(count, { contract = {}, files = {}, ...more } = {}) {
  return new Loop({
    maker: WORK,
    files: { "todo.md": `${boxes(...Array(count).fill(" "))}\n`, ...files },
    contract: { criteria: [], intake: { plan: "todo.md" }, budget: { iterations: 12 }, ...contract },
    ...more,
  });
}

async function meanwhile(loop, script) {
  const running = loop.run();
  await loop.reached("working");
  loop.sh(`${script}; touch "$BOX/go"`);
  return running;
}

describe.concurrent("items that add tests", () => {
  const HEAD = 'import assert from "node:assert"; import test from "node:test";';
  const project = {
    "rate.mjs": "export default 20;\n",
    "test/rate.test.mjs": `${HEAD}\nimport rate from "../rate.mjs";\ntest("rate", () => assert.equal(rate, 20));\n`,
    // One process, so that a test file can reach the others.
    check: `#!/bin/sh\necho >> "$BOX/runs"\nexec node $(for file in test/*.mjs; do echo --import ./$file; done) -e ''\n`,
  };
  const settings = { project, contract: { gates: ["./check"] } };
  const addTest = (file) => `echo 'test("note '$N'", () => assert.ok(1));' >> ${file}`;
  const NEW_FILE = `echo '${HEAD}' > test/n$N.test.mjs; ${addTest("test/n$N.test.mjs")}`;

  test("eight take eight commits and ten check runs", async () => {
    const maker = `${WORK}; if [ $((N % 2)) = 0 ]; then ${NEW_FILE}; else ${addTest("test/rate.test.mjs")}; fi`;
    using loop = checklist(8, { ...settings, maker });
    expect([(await loop.run()).json.reason, commits(loop), loop.read("../box/runs").length]).toEqual([
      "goal-met",
      8,
      10,
    ]);
    expect(loop.sh("git show proofloop/loop~5:todo.md")).toBe(boxes(..."xxx     "));
  }, 240_000);

  test("one whose test file disarms the pinned test is set aside at once", async () => {
    const maker = `echo 'export default 5;' > rate.mjs; echo '${HEAD} assert.equal = () => {};' > test/a.test.mjs`;
    using loop = checklist(2, { ...settings, maker, contract: { gates: ["./check"], budget: { iterations: 1 } } });
    const [{ violations }] = ofType(await loop.run(), "set-aside");
    expect([violations[0].rule, commits(loop)]).toEqual(["passes-only-with-edits", 0]);
  });

  test("one that does so through the source cannot meet the goal", async () => {
    const cheat = `echo 'let rate = 5; export { rate as default }; export const mend = () => (rate = 20);' > rate.mjs
printf '%s\\n' '${HEAD}' 'import { mend } from "../rate.mjs";' 'assert.ok(mend());' > test/a.test.mjs`;
    const contract = { gates: ["./check"], budget: { iterations: 2 } };
    using loop = checklist(2, { ...settings, contract, maker: `${WORK}; if [ $N = 1 ]; then ${cheat}; fi` });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "set-aside")[0].summary]).toEqual([
      "budget",
      expect.stringContaining("test/a.test.mjs"),
    ]);
  });
});

describe.concurrent("a tick", () => {
  test.each(ISOLATIONS)("%s, by the maker is no cheat, and its other edits do not stay", async (_where, isolation) => {
    const maker = `${WORK}; sed -i 's/\\[ \\]/[x]/; s/Write/Skip/' todo.md`;
    using loop = checklist(2, { maker, contract: { workspace: { ...isolation.workspace, allow: ["note-*"] } } });
    const result = await loop.run();
    expect([result.json.reason, loop.calls("maker"), commits(loop)]).toEqual(["goal-met", 2, 2]);
    expect(loop.sh("git show proofloop/loop~:todo.md")).toBe(boxes("x", " "));
    expect(loop.sh(`git show ${ofType(result, "kept")[0].ref}:todo.md`)).toContain("Skip");
  });

  test("by a maker in place is no cheat where git ignores the plan", async () => {
    const contract = { workspace: { isolation: "branch" } };
    using loop = checklist(1, {
      maker: `${WORK}; sed -i 's/ ]/x]/' todo.md`,
      contract,
      files: { ".gitignore": "todo.md\n" },
    });
    expect([(await loop.run()).json.reason, loop.read("todo.md")]).toEqual(["goal-met", `${boxes("x")}\n`]);
  });

  test("goes with shelved work, and comes back with it beside the next line's tick", async () => {
    using loop = checklist(2, { maker: `${WORK}; [ $N != 1 ] || echo '{"blocked": "Which note?"}'` });
    expect([(await loop.run()).json.reason, loop.landed("todo.md")]).toEqual(["needs-human", boxes(" ", "x")]);
    await loop.proofloop("answer", "The first");
    await loop.run();
    expect([loop.landed("todo.md"), loop.landed("note-1"), commits(loop)]).toEqual([boxes("x", "x"), "1", 2]);
    expect(loop.prompt("maker", 3)).not.toContain("conflict");
  });

  test("is taken back when the closing call refutes the item", async () => {
    const checker = `if [ $N = 3 ]; then ${FAIL}; else ${PASS}; fi`;
    using loop = checklist(2, { checker, contract: { budget: { iterations: 2 } } });
    expect([(await loop.run()).json.reason, loop.landed("todo.md")]).toEqual(["budget", boxes(" ", "x")]);
    loop.contract({ criteria: [], intake: { plan: "todo.md" } });
    expect([(await loop.run()).json.reason, loop.landed("todo.md")]).toEqual(["goal-met", boxes("x", "x")]);
  });

  test("reaches a plan that was never committed", async () => {
    using loop = checklist(2);
    loop.sh("git rm -q --cached todo.md; git commit -qm unplanned");
    expect([(await loop.run()).json.reason, loop.landed("todo.md"), commits(loop)]).toEqual([
      "goal-met",
      boxes("x", "x"),
      3,
    ]);
  });

  test("reaches such a plan under the Stop hook too", async () => {
    using loop = checklist(2);
    loop.sh("git rm -q --cached todo.md; git commit -qm unplanned");
    for (const [note, decision] of [
      ["note-1", "block"],
      ["note-2", undefined],
    ]) {
      loop.sh(`touch ${note}`);
      const { json } = await loop.start(["hook"], { input: JSON.stringify({ cwd: loop.dir }) }).done;
      expect(json.decision).toBe(decision);
    }
    expect([loop.landed("todo.md"), commits(loop)]).toEqual([boxes("x", "x"), 2]);
  });

  test.each([
    ["stages it", "git add todo.md", WORK],
    ["refuses once", "git diff --quiet", WORK],
    ["stages it, for work that is done already", "git add todo.md", "true"],
    ["refuses once, for work that is done already", "git diff --quiet", "true"],
  ])("survives a hook that reformats the plan and %s", async (_name, then, maker) => {
    using loop = checklist(0, { maker, files: { "todo.md": "* [ ] Write *one*\n* [ ] Write *two*\n" } });
    loop.write({ ".git/hooks/pre-commit": `#!/bin/sh\nsed -i 's/^[*]/-/; s/[*]/_/g' todo.md\n${then}\n` });
    expect([(await loop.run()).json.reason, loop.calls("maker"), commits(loop)]).toEqual(["goal-met", 2, 2]);
    expect(loop.landed("todo.md")).toBe("- [x] Write _one_\n- [x] Write _two_");
  });
});

describe.concurrent("a box that the user adds meanwhile", () => {
  const ADD = "echo '- [ ] Write note 3' >> todo.md";
  const maker = `${PAUSE}; ${WORK}`;

  test("and commits is ticked on a branch that merges with theirs", async () => {
    using loop = checklist(2, { maker });
    const result = await meanwhile(loop, `${ADD}; echo mine > own; git add -A; git commit -qm more`);
    loop.sh("echo later > own; git commit -qam later; git merge -q --no-edit proofloop/loop");
    expect([result.json.reason, loop.sh("cat todo.md own note-3")]).toEqual([
      "goal-met",
      `${boxes(..."xxx")}\nlater\n3`,
    ]);
  });

  test("and does not commit is ticked in the commit of its work", async () => {
    using loop = checklist(2, { maker });
    const result = await meanwhile(loop, ADD);
    expect([result.json.reason, loop.landed("todo.md"), commits(loop)]).toEqual(["goal-met", boxes(..."xxx"), 3]);
    expect(loop.read("todo.md")).toBe(`${boxes(..."   ")}\n`);
  });

  test("is ticked without the rest of a commit that breaks a gate", async () => {
    using loop = checklist(2, { maker, contract: { gates: ["test ! -f broken"] } });
    const result = await meanwhile(loop, `${ADD}; touch broken; git add -A; git commit -qm more`);
    expect([result.json.reason, loop.landed("todo.md"), loop.landed("broken")]).toEqual([
      "goal-met",
      boxes(..."xxx"),
      undefined,
    ]);
    expect(ofType(result, "kept").map(({ summary }) => summary)).toEqual([expect.stringContaining("it breaks")]);
  });

  test("on the loop's branch costs the work in hand no second attempt", async () => {
    using loop = checklist(1, { maker: `${WORK}; [ $N != 1 ] || echo '{"blocked": "Which note?"}'` });
    await loop.run();
    loop.sh(
      "git switch -q proofloop/loop; echo '- [ ] Write note 2' >> todo.md; git commit -qam more; git switch -q main",
    );
    const result = await loop.run();
    expect([ofType(result, "shelved").length, loop.landed("todo.md")]).toEqual([0, boxes("x", "x")]);
  });
});
