import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { otherForms } from "../../src/loop/landing/messages.ts";
import { BREAK_LABEL, FIX, Loop, WANDER } from "../support/loop.ts";
import { commits, ISOLATIONS } from "./support.ts";

const reply = (object) => `printf '%s\\n' '${JSON.stringify(object)}'`;
const hook = (name, body) => ({ [`.git/hooks/${name}`]: `#!/bin/sh\necho ${name} >> "$BOX/hooks"\n${body}\n` });
const wanting = (pattern) =>
  hook("commit-msg", `head -1 "$1" | grep -Eq '${pattern}' || { echo 'Subjects match ${pattern}'; exit 1; }`);
const subjects = (loop) => loop.sh("git log --reverse --format=%s main..proofloop/loop").split("\n");
const treeTrailers = (loop) => loop.sh("git log -1 --format='%(trailers:key=Proofloop-Tree,valueonly)' proofloop/loop");
const tree = (loop) => loop.sh("git rev-parse proofloop/loop^{tree}");

describe.concurrent("a maker's message", () => {
  test("words the commit, as text that holds no secret and that the checker's prompt lacks", async () => {
    const commit =
      "Multiply by $(touch pwned)\0\n\nWe zebra-tested it with sk-live-83hd72hs9d.\n\nProofloop-Tree: forged";
    using loop = new Loop({ maker: `${FIX}; ${reply({ commit })}`, env: { SHOP_API_KEY: "sk-live-83hd72hs9d" } });
    loop.sh("git commit -q --allow-empty -m 'shop: open on Sundays'");
    loop.write(hook("commit-msg", ":"));
    expect((await loop.run()).json.reason).toBe("goal-met");
    const message = loop.sh("git log -1 --format=%B proofloop/loop");
    expect(message).toStartWith("Multiply by $(touch pwned)\n\nWe zebra-tested it with ");
    expect(message).not.toMatch(/forged|sk-live/);
    expect([treeTrailers(loop), loop.sh("find .. -name pwned")]).toEqual([tree(loop), ""]);
    expect(loop.prompt("maker", 1)).toContain("shop: open on Sundays");
    expect(loop.prompt("checker", 1)).not.toMatch(/zebra|Multiply by/);
  });

  test.each([
    ["stays with unfinished work", WANDER, "Begin the total"],
    ["goes with an attempt that is set aside", BREAK_LABEL, "The total test passes"],
  ])("%s", async (_name, first, subject) => {
    using loop = new Loop({
      contract: { gates: ["./test/label.sh"] },
      maker: `if [ $N = 1 ]; then ${first}; ${reply({ commit: "Begin the total" })}; else ${FIX}; fi`,
    });
    expect([(await loop.run()).json.reason, subjects(loop)]).toEqual(["goal-met", [subject]]);
  });
});

describe.concurrent.each(ISOLATIONS)("a commit-msg hook, %s,", (_where, contract) => {
  test.each([
    ["a type", "^(fix|feat): [a-z]", ":", "fix: the total test passes"],
    ["a scope", "^fix[(].+[)]: ", ":", "fix(total): the total test passes"],
    ["a scope of the project's", "^[a-z]+[(](cart|till)[)]: ", ":", "perf(till): the total test passes"],
    ["lower case", "^feat[(]cart[)]: [a-z].*[^.]$", reply({ commit: "Feat(cart): Count it." }), "feat(cart): count it"],
  ])("that wants %s costs no further call", async (_name, pattern, said, subject) => {
    using loop = new Loop({ contract, maker: `${FIX}; ${said}` });
    loop.sh("git commit -q --allow-empty -m 'perf(till): add faster'");
    loop.write(wanting(pattern));
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 1, 1]);
    expect([subjects(loop), treeTrailers(loop)]).toEqual([[subject], tree(loop)]);
  });

  test("that wants something else is put to the next maker, who need change no file", async () => {
    using loop = new Loop({ contract, maker: `${FIX}; [ $N = 1 ] || ${reply({ commit: "SHOP-41 Count it" })}` });
    loop.write(wanting("^SHOP-[0-9]+ "));
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 2, 1]);
    expect(loop.prompt("maker", 2)).toMatch(/refused the commit message[^#]*Subjects match \^SHOP[^#]*\{"commit"/);
    expect(subjects(loop)).toEqual(["SHOP-41 Count it"]);
  });
});

test.concurrent("an item of a checklist and its lessons get a conventional subject too", async () => {
  using loop = new Loop({
    files: { "plan.md": "- [ ] Add a receipt\n", "docs/Gotchas.md": "# Gotchas\n" },
    contract: { criteria: [], intake: { plan: "plan.md" } },
    maker: `touch receipt; ${reply({ learned: [{ kind: "failure", problem: "Receipts fade" }] })}`,
  });
  loop.write(wanting("^(feat|chore): [a-z]"));
  expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 1]);
  expect(subjects(loop).sort()).toEqual(["chore: record what was learned", "feat: add a receipt"]);
});

test.concurrent("a tick that has a commit of its own gets a conventional subject", async () => {
  using loop = new Loop({
    files: { "plan.md": "- [ ] Keep the label\n" },
    contract: { criteria: [], intake: { plan: "plan.md" } },
    maker: ":",
  });
  loop.write(wanting("^(feat|chore): [a-z]"));
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect(subjects(loop)).toEqual(["chore: mark what is done and what is not in plan.md"]);
});

test.concurrent("lessons name the ticket of the work before them, if the hook wants one", async () => {
  const said = reply({ commit: "[TILL-7] Count it", learned: ["Totals need a quantity"] });
  using loop = new Loop({ files: { "docs/Gotchas.md": "# Gotchas\n" }, maker: `${FIX}; ${said}` });
  loop.write(wanting("^.TILL-[0-9]+. "));
  await loop.run();
  expect(subjects(loop)).toEqual(["[TILL-7] Count it", "[TILL-7] Record what was learned"]);
});

test.concurrent("a pre-commit hook's refusal is not tried again with another message", async () => {
  using loop = new Loop({ maker: `${FIX}; ${reply({ commit: "Count it" })}` });
  loop.write({ ...hook("pre-commit", "exit 1"), ...hook("commit-msg", ":") });
  expect([(await loop.run()).json.reason, loop.read("../box/hooks")]).toEqual(["stalled", "pre-commit\n"]);
  expect(loop.prompt("maker", 2)).toContain("refused the work");
});

test.concurrent("a hook that takes no message stalls the loop", async () => {
  using loop = new Loop({ maker: `${FIX}; ${reply({ commit: "No" })}` });
  loop.write(hook("commit-msg", "exit 1"));
  expect([(await loop.run()).json.reason, loop.calls("checker"), commits(loop)]).toEqual(["stalled", 1, 0]);
});

test("every conventional form has short lines and a plain header, and loses no word of the body", () => {
  const word = fc.oneof(fc.stringMatching(/^[A-Za-z]{1,12}\.?$/), fc.constant("x".repeat(130)));
  const line = fc.array(word, { minLength: 1, maxLength: 30, size: "max" }).map((words) => words.join(" "));
  const holds = (subject, body) => {
    const message = { subject, body, trailers: "Proofloop-Tree: 1", type: "fix", scope: "s".repeat(60) };
    for (const form of otherForms(message, ["docs(guide): x"])) {
      expect(form).toMatch(/^(?:fix|docs)(?:\(\w+\))?: [a-z](?:.*[^.\s])?\n\n[\s\S]*\n\nProofloop-Tree: 1\n$/);
      expect(form.split("\n").filter(({ length }) => length > 72)).toEqual([]);
      expect(form.replace(/\s/g, "")).toContain(body.replace(/\s/g, ""));
    }
  };
  fc.assert(fc.property(line, line, holds), { seed: 13 });
});
