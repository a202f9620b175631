import { describe, expect, test } from "bun:test";
import { FIX, ofType, SHOP, WANDER } from "../support/loop.ts";
import { Shop } from "./support.ts";

const position = (shop) => shop.sh("git status -sb; git rev-parse HEAD; git branch; git worktree list");

describe.concurrent("run --trial", () => {
  test.each([
    ["a branch", {}, "true"],
    ["no branch", {}, "git checkout -q --detach"],
    ["a worktree", { workspace: { isolation: "worktree" } }, "echo mine > notes.txt"],
  ])("on %s it lands nothing, keeps the work, and leaves the real budget whole", async (_, contract, prepare) => {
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
    ["returns to the user's branch", "true", "* main"],
    ["keeps a branch that the user committed to", "git commit -qam mine", "main\n* proofloop/loop-trial"],
  ])("after a crash, the next one %s", async (_, between, branches) => {
    using shop = new Shop({ maker: `${FIX}; [ $N != 1 ] || { touch "$BOX/working"; sleep 60; }` });
    const { child, done } = shop.start(["run", "--trial"]);
    await shop.reached("working");
    child.kill("SIGKILL");
    await done;
    shop.sh(between);
    await shop.run("--trial");
    expect([shop.sh("git branch"), shop.sh("git status -s")]).toEqual([branches, ""]);
    expect(shop.read("src/total.sh").includes("$2")).toBe(between !== "true");
  });

  test("refuses uncommitted work, and leaves it", async () => {
    using shop = new Shop();
    shop.write({ "src/total.sh": "mine" });
    expect([(await shop.run("--trial")).code, shop.read("src/total.sh")]).toEqual([2, "mine"]);
  });
});
