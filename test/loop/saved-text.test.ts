// A contract or a plan is read as its author meant it, or refused with the cause.
import { expect, test } from "bun:test";
import { parseContract } from "../../src/contract/parse.ts";
import { Loop } from "../support/loop.ts";

const read = ({ id = "a", claim = "It works.", check = "make" }) =>
  parseContract(
    `---\ncriteria:\n  - id: ${id}\n    claim: ${claim}\n    check: ${check}\nmaker: { agent: codex }\n---\nGo.\n`,
    "c.md",
  ).criteria[0];

test.each(["Close ticket #408 for good", "The link is #0af", "Lines that start with # are skipped", "Done. #7 too"])(
  "the claim %j is read whole",
  (claim) => expect(read({ claim }).claim).toBe(claim),
);

test.each([
  ["claim", "It works. # for now", "It works."],
  ["claim", "It works  # for now", "It works"],
  ["claim", '"It works" #for now', "It works"],
  ["check", "make test # from Makefile:4", "make test"],
  ["check", "grep 'a' b # it's \"fast\"", "grep 'a' b"],
  ["id", "fees #first", "fees"],
])("a comment after %s stays one: %s", (key, line, value) => expect(read({ [key]: line })[key]).toBe(value));

test.each([
  [{ check: "./run --tag #smoke" }, /^c\.md:5: .*comment.*--tag #smoke/],
  [{ check: 'grep -q "see # 4" notes' }, /^c\.md:5: .*comment/],
  [{ check: "\n      - grep\n      - item #4" }, /^c\.md:7: .*comment/],
  [{ claim: "\x1b[32mIt works\x1b[0m" }, /^c\.md:4: .*colour codes/],
  [{ claim: "#408 is closed" }, /^c\.md:4: .*comment/],
])("%j is refused", (fields, message) => expect(() => read(fields)).toThrow(message));

test("a contract in a Windows code page is refused with its line", async () => {
  using loop = new Loop();
  loop.sh("printf 'It costs 5 \\200.\\n' >> loop-contract.md");
  const line = loop.read("loop-contract.md").trimEnd().split("\n").length;
  const { code, stderr } = await loop.proofloop("run");
  expect([code, stderr]).toEqual([2, expect.stringContaining(`loop-contract.md:${line}: This is not UTF-8`)]);
});

test.each(["git add -A; git commit -qm plan", ":"])("so is a plan (%s), until it is saved anew", async (commit) => {
  using loop = new Loop({ contract: { intake: { plan: "plan.md" } } });
  loop.sh(`printf '# Plan\\n- [ ] Gr\\374n\\n' > plan.md; ${commit}`);
  const { code, stderr } = await loop.proofloop("run");
  expect([code, stderr, loop.calls("maker")]).toEqual([2, expect.stringContaining("not UTF-8 text at line 2"), 0]);
  loop.sh(`printf '# Plan\\n- [ ] Grün\\n' > plan.md; ${commit}`);
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect(loop.landed("plan.md")).toContain("[x] Grün");
});

test("a box that was pasted with its colours is not dropped in silence", async () => {
  using loop = new Loop({
    files: { "plan.md": "- [ ] One\n\n\x1b[31m- [ ] Two\x1b[0m\n" },
    contract: { intake: { plan: "plan.md" } },
  });
  expect(await loop.proofloop("run")).toMatchObject({ code: 2, stderr: expect.stringContaining("codes at line 3") });
});
