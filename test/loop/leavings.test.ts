import { describe, expect, test } from "bun:test";
import { namedLike } from "../../src/workspace/trees/output-names.ts";
import { BREAK_LABEL, criterion, FIX, Loop, PASS, SHOP } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

describe.concurrent("what must stay out of a commit", () => {
  test("a check's output, though it has a new name on each run", async () => {
    const stamp = 'echo ran > "report-$(date +%s)-$$.txt"\n. ./src';
    using loop = new Loop({
      files: { "test/total.sh": SHOP["test/total.sh"].replace(". ./src", () => stamp) },
      maker: `${FIX}; ./test/total.sh`,
      checker: `./test/total.sh; ${PASS}`,
    });
    expect([(await loop.run()).code, changed(loop)]).toEqual([0, "src/total.sh"]);
  });

  test("a test that a commit hook weakens for the maker", async () => {
    using loop = new Loop({
      contract: { criteria: [criterion("total"), criterion("label")], budget: { iterations: 1 } },
      files: { "tidy.sh": "", "weak.txt": "#!/bin/sh\nls\n" },
      maker: `${FIX}; echo 'cat weak.txt > test/label.sh; git add test' > tidy.sh`,
    });
    loop.sh(`${BREAK_LABEL}; git commit -qam break`);
    loop.write({ ".git/hooks/pre-commit": "#!/bin/sh\nsh tidy.sh\n" });
    expect([(await loop.run()).code, loop.sh("git diff main proofloop/loop -- test")]).toEqual([10, ""]);
  });

  test("a secret in a lesson", async () => {
    const learned = ["It is swordfish99", { problem: "No login", cause: "Not swordfish99" }];
    using loop = new Loop({
      env: { DB_PASSWORD: "swordfish99" },
      maker: `${FIX}; echo '${JSON.stringify({ learned })}'`,
    });
    const { stdout } = await loop.run();
    expect(stdout).toContain("It is [redacted]");
    expect(stdout + loop.sh("git log --all -p")).not.toContain("swordfish99");
  });
});

test.concurrent("the report hides a secret that the maker put in an env file of its own", async () => {
  using loop = new Loop({ maker: `${FIX}; echo DB_PASSWORD=rotated-value | tee prod.env > leak` });
  await loop.run();
  const { stdout } = await loop.proofloop("report", "--out", "-");
  expect([stdout.includes("+DB_PASSWORD=[redacted]"), stdout.includes("rotated-value")]).toEqual([true, false]);
});

test.concurrent.each(ISOLATIONS)("the user's stash outlives a maker %s that clears it", async (_where, contract) => {
  using loop = new Loop({ contract, maker: `git stash clear; ${FIX}` });
  loop.sh("for idea in one two; do echo $idea >> src/label.sh; git stash -q; done");
  const stashes = loop.sh("git stash list --format=%H");
  expect([(await loop.run()).code, loop.sh("git stash list --format=%H")]).toEqual([0, stashes]);
});

test.each([
  ["out.4711.log", "out.38210.log", true],
  ["runs/2031-01-05T10-11-12.xml", "runs/2031-01-05T10-12-03.xml", true],
  ["page1.html", "page2.html", false],
  ["out.4711.log", "out.4711.js", false],
  ["out.4711.log", "src/out.4711.log", false],
])("after %s, %s is output: %p", (seen, path, expected) => {
  expect(namedLike(new Set([seen]))(path)).toBe(expected);
});
