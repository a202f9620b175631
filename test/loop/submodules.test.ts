import { expect, test } from "bun:test";
import { criterion, Loop, ofType } from "../support/loop.ts";

test.concurrent.each([
  [[], "goal-met"],
  [["lib"], "budget"],
])("a submodule's new commit is seen though .gitmodules ignores it, with %j protected", async (protect, reason) => {
  using loop = new Loop({
    maker: "echo fixed > lib/version; git -C lib commit -qam fixed",
    contract: {
      criteria: [criterion("lib", { check: "grep -q fixed lib/version" })],
      budget: { iterations: 1 },
      workspace: { protect },
    },
  });
  loop.sh(`(git init -q "$BOX/lib"; cd "$BOX/lib"; echo old > version; git add -A; git commit -qm old)
    git -c protocol.file.allow=always submodule -q add "$BOX/lib" lib
    git config -f .gitmodules submodule.lib.ignore all; git add -A; git commit -qm lib`);
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "attempt")[0].files]).toEqual([reason, ["lib"]]);
  if (reason === "goal-met") expect(loop.prompt("checker", 1)).toContain("+Subproject commit");
});
