import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, SHOP } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";

const audit = (loop, ...args) => loop.proofloop("audit", "--json", ...args);
const PROSE = { id: "prose", claim: "It reads well.", failsIf: "It does not." };

describe.concurrent("audit", () => {
  test("proves the campaign's commit elsewhere, whatever is checked out, and calls no agent", async () => {
    using loop = new Loop({
      contract: {
        criteria: [criterion("total"), PROSE],
        gates: ["./test/label.sh", "test -f never"],
        workspace: { setup: 'pwd > "$BOX/set-up-in"' },
      },
    });
    await loop.run();
    const commit = loop.sh("git rev-parse proofloop/loop");
    loop.sh('echo junk > src/label.sh; rm "$BOX/maker" "$BOX/checker"');
    const files = "find . -type f -exec cksum {} + | sort";
    const before = loop.sh(files);
    const { code, json } = await audit(loop);
    expect([code, json.holds, json.commit, json.unchecked]).toEqual([0, true, commit, ["prose"]]);
    expect(json.proofs.map(({ command, runs }) => [command, runs])).toEqual([
      ["./test/total.sh", [0, 0]],
      ["./test/label.sh", [0]],
    ]);
    const folder = loop.read("../box/set-up-in").trim();
    expect([folder.startsWith(loop.dir), loop.exists(folder), loop.sh(files)]).toEqual([false, false, before]);
  });

  test("a proof that rested on the user's own ignored file does not hold", async () => {
    using loop = new Loop({
      files: {
        ".gitignore": "*.local\n",
        "src/total.sh": "total() { echo 0; }\n",
        "fix.local": "total() { echo $(($1 * $2)); }\n",
      },
      maker: "echo '[ ! -f fix.local ] || . ./fix.local' >> src/total.sh",
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    const { code, stdout } = await loop.proofloop("audit");
    expect([code, stdout]).toEqual([1, expect.stringMatching(/wanted 750, got 0.*1 of 1 proof does not hold/s)]);
  });

  test("works in a shallow clone with no ledger, for a project in a subfolder", async () => {
    using loop = new Loop({
      project: Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`shop/${name}`, text])),
    });
    loop.sh("git mv loop-contract.md shop; git commit -qm move");
    expect((await loop.start(["run"], { cwd: "shop" }).done).code).toBe(0);
    loop.sh(
      'git clone -q --depth 1 --no-single-branch -b proofloop/loop "file://$PWD" ../ci; git -C ../ci checkout -q --detach',
    );
    const inClone = (...args) => loop.start(["audit", "--json", ...args], { cwd: "../ci/shop" }).done;
    expect([(await inClone()).code, (await inClone("origin/main")).code]).toEqual([0, 1]);
  });

  test("runs the holdout and keeps its output, also without version control", async () => {
    using loop = new Loop({
      git: false,
      contract: { criteria: [criterion("total", { holdout: ["../box/holdout"] })] },
    });
    writeFiles(loop.box, { holdout: '#!/bin/sh\necho hidden-case\ntest ! -f "$BOX/moved"\n' });
    await loop.run();
    expect((await audit(loop)).code).toBe(0);
    loop.sh('touch "$BOX/moved"');
    const { code, json, stdout } = await audit(loop);
    expect([code, json.proofs[0].problem, stdout.includes("hidden-case")]).toEqual([1, "holdout", false]);
  });

  test("covers a campaign whose criteria came from a plan, and refuses a masked check", async () => {
    using loop = new Loop({
      files: { "plan.md": "- [ ] Count the quantity\n" },
      contract: { criteria: [], intake: { plan: "plan.md" }, gates: ["./test/label.sh"] },
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    const { code, json } = await audit(loop);
    expect([code, json.commit, json.unchecked.length]).toEqual([0, loop.sh("git rev-parse proofloop/loop"), 1]);
    loop.contract({ criteria: [criterion("total", { check: "./test/total.sh || true" })] });
    const masked = await audit(loop, "main");
    expect([masked.code, masked.json.proofs[0].problem]).toEqual([1, "masked"]);
  });

  test("refuses an unfinished campaign, a weakened contract, and a contract with nothing to run", async () => {
    const refusal = async (...args) => {
      const { code, stderr } = await audit(loop, ...args);
      return code === 2 && stderr;
    };
    using loop = new Loop({ maker: "true", contract: { budget: { iterations: 1 } } });
    await loop.run();
    expect(await refusal()).toContain("has not met its goal");
    loop.script({ maker: FIX });
    await loop.run("--fresh");
    loop.contract({ criteria: [criterion("total", { check: "true" })] });
    expect(await refusal()).toContain('no longer states the criterion "total"');
    loop.contract({ criteria: [PROSE] });
    expect(await refusal("HEAD")).toContain("No criterion has a check");
  });
});
