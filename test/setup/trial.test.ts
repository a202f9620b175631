import { describe, expect, test } from "bun:test";
import { FIX, IN_PLACE, ofType, SHOP, WANDER } from "../support/loop.ts";
import { Shop } from "./support.ts";

const position = (shop) => shop.sh("git status -sb; git rev-parse HEAD; git branch; git worktree list");

describe.concurrent("run --trial", () => {
  test.each([
    ["in place", IN_PLACE, "true"],
    ["in place on no branch", IN_PLACE, "git checkout -q --detach"],
    ["on no branch", {}, "git checkout -q --detach"],
    ["beside uncommitted work", {}, "echo mine > notes.txt"],
  ])("%s it lands nothing, keeps the work, and leaves the real budget whole", async (_, contract, prepare) => {
    using shop = new Shop({ contract });
    shop.sh(prepare);
    const before = position(shop);
    const trial = await shop.run("--trial");
    expect(trial.json).toMatchObject({ reason: "budget", detail: expect.stringContaining("would have met the goal") });
    expect([position(shop), ofType(trial, "landed")]).toEqual([before, []]);
    expect(shop.sh(`git show ${ofType(trial, "kept").at(-1).ref}:src/total.sh`)).toContain("$2");
    expect([(await shop.run("--trial")).code, shop.calls("maker")]).toEqual([10, 2]);
    expect([(await shop.run()).code, (await shop.status()).iterations]).toEqual([0, 1]);
  });

  test("calls the maker once on a tight budget, without version control too", async () => {
    using shop = new Shop({ git: false, maker: WANDER, contract: { budget: { iterations: 9, usd: 50 } } });
    const trial = await shop.run("--trial");
    expect(ofType(trial, "campaign-started")[0].terms.budget).toMatchObject({ iterations: 1, usd: 2 });
    expect([shop.calls("maker"), shop.read("src/total.sh")]).toEqual([1, SHOP["src/total.sh"]]);
  });

  test("takes work from a plan, and ticks nothing", async () => {
    const contract = { criteria: [], intake: { plan: "plan.md" } };
    using shop = new Shop({ contract, maker: "true", files: { "plan.md": "- [ ] Think\n" } });
    const before = position(shop);
    const trial = await shop.run("--trial");
    expect([shop.calls("maker"), position(shop), ofType(trial, "bookkeeping")]).toEqual([1, before, []]);
  });

  test("is ended by stop, and cleans up", async () => {
    using shop = new Shop({ maker: `${FIX}; touch "$BOX/working"; sleep 60` });
    const before = position(shop);
    const trial = shop.run("--trial");
    await shop.reached("working");
    await shop.proofloop("stop");
    expect([(await trial).code, position(shop)]).toEqual([250, before]);
    expect([(await shop.run("--trial")).code, shop.calls("maker"), position(shop)]).toEqual([250, 1, before]);
  });

  test.each([
    ["leaves no branch behind", {}, "true", "* main"],
    ["returns to the user's branch", IN_PLACE, "true", "* main"],
    ["keeps a branch that the user committed to", IN_PLACE, "git commit -qam mine", "main\n* proofloop/loop-trial"],
  ])("after a crash, the next one %s", async (_, contract, between, branches) => {
    using shop = new Shop({ contract, maker: `${FIX}; [ $N != 1 ] || { touch "$BOX/working"; sleep 60; }` });
    const { child, done } = shop.start(["run", "--trial"]);
    await shop.reached("working");
    child.kill("SIGKILL");
    await done;
    shop.sh(between);
    await shop.run("--trial");
    expect([shop.sh("git branch"), shop.sh("git status -s")]).toEqual([branches, ""]);
    expect(shop.read("src/total.sh").includes("$2")).toBe(between !== "true");
  });

  test("after a crash, the next one loses no commit that the user made on the trial's branch", async () => {
    using shop = new Shop({ maker: `${FIX}; [ $N != 1 ] || { touch "$BOX/working"; sleep 60; }` });
    const { child, done } = shop.start(["run", "--trial"]);
    await shop.reached("working");
    child.kill("SIGKILL");
    await done;
    const commit = shop.sh(
      "git switch -q proofloop/loop-trial; touch mine; git add mine; git commit -qm mine; git rev-parse HEAD",
    );
    shop.sh("git switch -q main");
    await shop.run("--trial");
    expect(shop.sh(`git branch --contains ${commit}`)).toContain("proofloop/loop-trial");
  });

  test("starts from uncommitted work, and leaves it", async () => {
    using shop = new Shop({ maker: `cat notes > "$BOX/seen"; ${FIX}` });
    shop.write({ notes: "mine" });
    const before = position(shop);
    expect([(await shop.run("--trial")).code, shop.read("../box/seen"), position(shop)]).toEqual([10, "mine", before]);
  });

  test("refuses uncommitted work in place, and leaves it", async () => {
    using shop = new Shop({ contract: IN_PLACE });
    shop.write({ "src/total.sh": "mine" });
    expect([(await shop.run("--trial")).code, shop.read("src/total.sh")]).toEqual([2, "mine"]);
  });
});
