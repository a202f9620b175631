import { describe, expect, test } from "bun:test";
import { criterion, Loop, ofType } from "../support/loop.ts";
import { ISOLATIONS } from "./support.ts";

describe.concurrent.each(ISOLATIONS)(
  "a submodule's new commit, which .gitmodules ignores, %s",
  (_where, { workspace }) => {
    test.each([
      ["lands if a clone can get it", "git -C lib fetch -q; git -C lib checkout -q origin/main", [], "goal-met"],
      ["is guarded", "git -C lib fetch -q; git -C lib checkout -q origin/main", ["lib"], "budget"],
      ["does not land if only the maker has it", "echo fixed > lib/version; git -C lib commit -qam mine", [], "budget"],
    ])("%s", async (_name, maker, protect, reason) => {
      using loop = new Loop({
        maker,
        contract: {
          criteria: [criterion("lib", { check: "grep -q fixed lib/version" })],
          budget: { iterations: 1 },
          workspace: { ...workspace, protect },
        },
      });
      loop.sh(`(git init -q "$BOX/lib"; cd "$BOX/lib"; echo old > version; git add -A; git commit -qm old)
      git -c protocol.file.allow=always submodule -q add "$BOX/lib" lib
      git config -f .gitmodules submodule.lib.ignore all; git add -A; git commit -qm lib
      cd "$BOX/lib"; echo fixed > version; git commit -qam fixed`);
      const result = await loop.run();
      expect([result.json.reason, ofType(result, "attempt")[0].files]).toEqual([reason, ["lib"]]);
      if (reason !== "goal-met") return;
      expect(loop.prompt("checker", 1)).toContain("+Subproject commit");
      expect(loop.inClone("git -c protocol.file.allow=always submodule -q update --init; cat lib/version")).toBe(
        "fixed",
      );
    });
  },
);
