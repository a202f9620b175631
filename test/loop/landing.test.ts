import { describe, expect, test } from "bun:test";
import { FIX, IN_PLACE, Loop, ofType } from "../support/loop.ts";
import { changed, commits, ISOLATIONS } from "./support.ts";

const hook = (body) => ({ ".git/hooks/pre-commit": `#!/bin/sh\n${body}\n` });

describe.concurrent.each(ISOLATIONS)("landing %s", (_where, contract) => {
  test("a hook's refusal reaches the next maker", async () => {
    using loop = new Loop({ contract, maker: `${FIX}; [ $N = 1 ] || echo '# signed' >> src/total.sh` });
    loop.write(hook("grep -q signed src/total.sh || { echo sign-it-please; exit 1; }"));
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 2]);
    expect(loop.prompt("maker", 2)).toContain("sign-it-please");
  });

  test("a hook that always refuses stalls the loop", async () => {
    using loop = new Loop({ contract });
    loop.write(hook("exit 7"));
    expect([(await loop.run()).json.reason, loop.calls("checker"), commits(loop)]).toEqual(["stalled", 1, 0]);
  });

  test.each([
    ["stages", "git add src/total.sh"],
    ["leaves", ":"],
    ["refuses over", "exit 1"],
  ])("a rewrite that the hook %s is proven again", async (_name, then) => {
    using loop = new Loop({ contract });
    loop.write(hook(`grep -q tidy src/total.sh || { echo '# tidy' >> src/total.sh; ${then}; }`));
    const result = await loop.run();
    const tree = loop.sh("git rev-parse proofloop/loop^{tree}");
    expect([result.json.reason, ofType(result, "proof").at(-1).tree, ofType(result, "verdict").at(-1).tree]).toEqual([
      "goal-met",
      tree,
      tree,
    ]);
    expect([loop.landed("src/total.sh"), changed(loop)]).toEqual([expect.stringMatching(/# tidy$/), "src/total.sh"]);
  });

  test("a hook that breaks the work lands nothing", async () => {
    using loop = new Loop({ contract });
    loop.write(hook("echo 'total() { echo 1; }' > src/total.sh; git add src/total.sh"));
    const result = await loop.run();
    expect([result.json.reason, commits(loop)]).toEqual(["stalled", 0]);
    expect(loop.sh(`git show ${ofType(result, "attempt")[0].ref}:src/total.sh`)).toContain("$1 * $2");
  });

  test("any other git failure needs a person, and the work stays", async () => {
    using loop = new Loop({ contract });
    loop.sh("git config commit.gpgSign true; git config gpg.program false");
    expect([(await loop.run()).code, commits(loop)]).toEqual([12, 0]);
    loop.sh("git config commit.gpgSign false");
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 1, 1]);
    expect(loop.inClone("./test/total.sh && echo green")).toBe("green");
  });
});

test.concurrent.each([
  ["an edit", FIX],
  ["a file marked as unchanged", `git update-index --assume-unchanged src/total.sh; ${FIX}`],
  ["a file marked as skipped", `git update-index --skip-worktree src/total.sh; ${FIX}`],
  ["a folder that became a link", `${FIX}; mv notes kept; ln -s kept notes`],
])("in place, git's plumbing finds the files unchanged once they have landed: %s", async (_name, maker) => {
  using loop = new Loop({ contract: IN_PLACE, files: { "notes/one": "1" }, maker });
  expect([(await loop.run()).code, loop.sh("git diff-index --name-only HEAD")]).toEqual([0, ""]);
});
