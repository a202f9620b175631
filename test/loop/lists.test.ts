import { describe, expect, test } from "bun:test";
import { LISTS } from "../support/lists.ts";
import { Loop, ofType } from "../support/loop.ts";
import { commits } from "./support.ts";

const WORK = "echo $N > note-$N";
const PAUSE = `touch "$BOX/working"; until [ -f "$BOX/go" ]; do sleep 0.1; done`;

const loopOver = (plan, text, maker = WORK) =>
  new Loop({ maker, files: { [plan]: text }, contract: { criteria: [], intake: { plan } } });

describe.concurrent("a work list", () => {
  test.each(Object.keys(LISTS))("%s is worked in order over two runs, and marked in its own way", async (file) => {
    const text = `\uFEFF${LISTS[file].text.replaceAll("\n", "\r\n")}`;
    using loop = loopOver(file, text, `if [ $N = 2 ]; then echo '{"blocked": "Which?"}'; else ${WORK}; fi`);
    const first = await loop.run();
    await loop.proofloop("answer", "Any", "--later");
    const second = await loop.run();
    expect([first.json.reason, second.json.reason, ofType(second, "contract-changed"), commits(loop)]).toEqual([
      "needs-human",
      "goal-met",
      [],
      2,
    ]);
    expect(loop.inClone("git log --format=%s -2")).toMatch(/^(S-3: )?Receipt\n(S-2: )?Discount$/);
    expect(loop.read(`../box/clone/${file}`)).toBe(LISTS[file].finished(text));
  });

  test("takes up a story and a condition that the user adds meanwhile, and merges into their copy", async () => {
    const { text, finished } = LISTS["prd.json"];
    const theirs = text
      .replace('"Discount works"', '"Discount works", "It is never negative"')
      .replace("[\n", '[\n    { "id": "S-4", "title": "Refund", "passes": false },\n');
    using loop = loopOver("prd.json", text, `${PAUSE}; ${WORK}`);
    const running = loop.run();
    await loop.reached("working");
    loop.write({ "prd.json": theirs, "../box/go": "" });
    expect([(await running).json.reason, loop.read("prd.json")]).toEqual(["goal-met", theirs]);
    expect(loop.prompt("checker", loop.calls("checker"))).toContain("It is never negative");
    const later = theirs.replace('"priority": 3', '"priority": 7');
    loop.write({ "prd.json": later });
    expect([(await loop.proofloop("merge")).code, loop.read("prd.json")]).toEqual([0, finished(later)]);
  });

  test.each([
    ["saves", "true"],
    ["commits", "git commit -qam later"],
  ])("gives no turn to an item that the user defers meanwhile and %s", async (_, commit) => {
    using loop = loopOver("plan.md", "- [ ] Count\n- [ ] Animate\n- [ ] Print\n", `${PAUSE}; ${WORK}`);
    const running = loop.run();
    await loop.reached("working");
    loop.sh(`printf '%s\\n' '- [ ] Count' '- [ ] Animate (later)' '- [ ] Print' > plan.md; ${commit}; touch "$BOX/go"`);
    const { reason, detail } = (await running).json;
    expect([reason, loop.calls("maker"), detail]).toEqual(["goal-met", 2, expect.stringContaining("Animate")]);
    expect(loop.landed("plan.md")).toMatch(/\[x\] Count\n- \[ \] Animate.*\n- \[x\] Print/);
  });

  test("says what is left out, and shows each claim in full in a dry run", async () => {
    using loop = loopOver("plan.md", LISTS["plan.md"].text);
    const { stdout } = await loop.proofloop("run", "--dry-run");
    expect(stdout.split("=====")[0]).toMatch(/Receipt works[\s\S]*left out +under "Optional"\n +Animate/);
    loop.write({ "plan.md": "- [x] Count\n## Optional\n- [ ] Animate\n" });
    expect((await loop.proofloop("run")).stdout).toContain('left out  "Animate": under "Optional"');
    const result = await loop.run();
    expect([result.json.detail, ofType(result, "items-left-out")[0].leftOut]).toEqual([
      'Intake found no work: 1 item is marked as done. Left out of the list: "Animate".',
      [{ reason: 'under "Optional"', titles: ["Animate"] }],
    ]);
  });

  test.each(['{"userStories": []}', "## Later\n- [ ] Animate\n"])(
    "that yields no item is refused: %j",
    async (text) => {
      using loop = loopOver("plan", text);
      expect(await loop.proofloop("run")).toMatchObject({ code: 2, stderr: expect.stringContaining("holds no work") });
    },
  );

  test("in a team's own format is read by its plugin, and not once that has changed", async () => {
    using loop = loopOver("work.acme", "DONE Count\r\nTODO Print\r\n");
    loop.sh('cd "$BOX"; "$PROOFLOOP" plugin new acme; "$PROOFLOOP" plugin test acme');
    expect((await loop.proofloop("plugin", "add", "../box/acme")).stdout).toContain("lists: acme");
    expect([(await loop.run()).json.reason, loop.landed("work.acme")]).toEqual([
      "goal-met",
      "DONE Count\r\nDONE Print",
    ]);
    loop.sh('echo "// edited" >> "$BOX/acme/plugin.ts"');
    expect(await loop.proofloop("run")).toMatchObject({ code: 2, stderr: expect.stringContaining("acme was not run") });
  });
});
