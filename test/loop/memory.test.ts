import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { withChange, withLesson } from "../../src/loop/memory/style.ts";
import { FIX, Loop, WANDER } from "../support/loop.ts";
import { changed } from "./support.ts";

const offer = (...learned) => `echo '${JSON.stringify({ learned })}'`;
const WIN = {
  problem: "Totals ignored quantity",
  worked: "Multiply by it",
  deadEnds: ["Patching the label"],
  check: "./test/total.sh",
};
const LESSON = { kind: "win", problem: "P", deadEnds: [] };
const HOMES = {
  "CHANGELOG.md": "# Changes\r\n\r\n## 1.0.0\r\n\r\n* First\r\n",
  "docs/Gotchas.md": "# Gotchas\n\n+ Mind the shell\n",
};

describe.concurrent("memory", () => {
  test("a verified win joins the project's own files, and a later campaign hears of its dead end", async () => {
    using loop = new Loop({ files: HOMES, maker: `${FIX}; ${offer(WIN)}` });
    expect([(await loop.run()).code, loop.calls("checker")]).toEqual([0, 1]);
    expect(changed(loop)).toBe("CHANGELOG.md\ndocs/Gotchas.md\nsrc/total.sh");
    loop.sh("git merge -q proofloop/loop");
    expect(loop.read("CHANGELOG.md")).toBe(
      "# Changes\r\n\r\n## Unreleased\r\n\r\n* Multiply by it\r\n\r\n## 1.0.0\r\n\r\n* First\r\n",
    );
    expect(loop.read("docs/Gotchas.md")).toStartWith(
      `${HOMES["docs/Gotchas.md"]}+ Totals ignored quantity. What worked:`,
    );
    loop.sh("git checkout -q ORIG_HEAD -- src; git commit -qm regress");
    await loop.run();
    expect(loop.prompt("maker", 2)).toContain("Dead end: Patching the label");
  });

  test("a win that was never verified does not count, and a failure does", async () => {
    const failure = { kind: "failure", problem: "Echoing words", cause: "They are no numbers" };
    using loop = new Loop({ maker: `${WANDER}; ${offer(WIN, failure)}`, contract: { budget: { iterations: 2 } } });
    await loop.run();
    const [, lessons] = loop.prompt("maker", 2).split("## Lessons");
    expect([lessons.includes("Echoing words. Cause"), lessons.includes("What worked")]).toEqual([true, false]);
  });

  test("a win seen three times is drafted into a skill, and one without a check is a suggestion", async () => {
    using loop = new Loop({ files: HOMES });
    const learn = () => loop.proofloop("learn", "win", "Stale cache", "--worked", "Clear the cache folder", "--json");
    expect([(await learn()).json.skill, (await learn()).json.skill]).toEqual([undefined, undefined]);
    expect(loop.read((await learn()).json.skill)).toContain("name: stale-cache");
    expect(loop.read("docs/Gotchas.md").match(/suggestion only/g)).toHaveLength(1);
  });

  test("entries that have dated headings get one", () => {
    expect(withLesson("# L\n\n### 2020-01-01 Old\n\nText", LESSON, "2021-02-03")).toContain(
      "Text\n\n### 2021-02-03: P\n\nA suggestion",
    );
  });

  test("no existing text is disturbed", async () => {
    const line = fc.constantFrom("# T", "## Unreleased", "## 1.2", "- a", "  * b", "", "text", "[1.2]: x", "```");
    const property = fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), (lines, eol) => {
      const source = lines.join(eol);
      expect(withLesson(source, LESSON, "")).toStartWith(source);
      const changed = withChange(source, "new");
      let same = 0;
      while (same < source.length && source[same] === changed[same]) same++;
      expect(changed.endsWith(source.slice(same))).toBe(true);
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });
});
