import { describe, expect, test } from "bun:test";
import { BREAK_LABEL, criterion, Loop } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";

/** Runs a contract that is not committed, merges, and clones the result. */
async function cloned(loop, contract) {
  loop.sh("git rm -q loop-contract.md; git commit -qm bare");
  loop.contract(contract);
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect((await loop.proofloop("merge")).code).toBe(0);
  loop.sh("git clone -q . ../clone");
  return (...args) => loop.start(["audit", ...args], { cwd: "../clone" }).done;
}

describe.concurrent("audit in a clone without the contract", () => {
  test("runs exactly the checks, gates and set-up that the commit names", async () => {
    using loop = new Loop({ files: { ".gitignore": "built\n" } });
    const long = `test -f built && test "$(echo 'a  b' # é\n)" = 'a  b' && test ${"x".repeat(150)} != y`;
    const audit = await cloned(loop, {
      criteria: [criterion("total", { confirm: 3 })],
      gates: [["sh", `${loop.dir}/test/label.sh`], long, "test -f never"],
      workspace: { setup: "touch built" },
    });
    const [message, commit] = [loop.sh("git log -1 --format=%B"), loop.sh("git rev-parse HEAD")];
    expect([message.includes(loop.root), message.split("\n").filter((line) => line.length > 100)]).toEqual([false, []]);
    expect(loop.sh("git log -1 --format='%(trailers:keyonly)'")).toBe("Proofloop-Checks\nProofloop-Tree");
    const { code, json } = await audit("--json");
    expect([code, json.source, json.proofs.map(({ runs }) => runs.length)]).toEqual([0, { commit }, [3, 1, 1]]);
    expect(json.proofs[2].command).toBe(long);

    loop.sh(`cd ../clone; ${BREAK_LABEL}; git commit -qam break`);
    const broken = await audit();
    expect([broken.code, broken.stdout]).toEqual([
      1,
      expect.stringContaining(`message of commit ${commit.slice(0, 7)}`),
    ]);
    expect((await audit("HEAD~2")).stderr).toContain("no commit of HEAD~2 records a loop's checks");
  });

  test("has no secret, holdout or path of the machine, and says what is missing", async () => {
    using loop = new Loop({ env: { SHOP_TOKEN: "from-the-environment" } });
    writeFiles(loop.box, { lint: "#!/bin/sh\ntest -d src\n" });
    const audit = await cloned(loop, {
      criteria: [
        criterion("total", { holdout: "test hidden-case" }),
        criterion("label", { check: "test from-the-environment" }),
      ],
      gates: ["API_KEY=only-here-123 ./test/label.sh", `${loop.box}/lint`],
    });
    expect(loop.sh("git log --format=%B")).not.toMatch(/from-the-environment|only-here|hidden-case|proofloop-test-/);
    const { code, json } = await audit("--json");
    expect([code, json.proofs.length, json.leftOut]).toEqual([
      0,
      1,
      [
        "the holdout of total, which stays hidden",
        "the check of label, which holds a secret",
        "gate 1, which holds a secret",
        "gate 2, which names a path outside the repository",
      ],
    ]);
  });
});
