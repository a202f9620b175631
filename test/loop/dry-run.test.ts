import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, WANDER } from "../support/loop.ts";

const callsMaker = async (loop, ...flags) => (await loop.run("--dry-run", ...flags)).json.maker !== undefined;

describe.concurrent("a dry run starts where the run would", () => {
  test("from uncommitted work, unless it is told otherwise", async () => {
    using loop = new Loop();
    loop.sh(FIX);
    expect([await callsMaker(loop), await callsMaker(loop, "--committed")]).toEqual([false, true]);
  });

  test.each(["main", "proofloop/loop"])("from a fix that the user has committed on %s since", async (branch) => {
    using loop = new Loop({ maker: "touch note", contract: { budget: { iterations: 1 } } });
    await loop.run();
    loop.sh(`git switch -q ${branch}; ${FIX}; git commit -qam mine; git switch -q main`);
    expect(await callsMaker(loop)).toBe(false);
  });

  test("from the campaign's unlanded work", async () => {
    using loop = new Loop({ maker: WANDER, contract: { budget: { iterations: 1 } } });
    await loop.run();
    expect((await loop.run("--dry-run")).json.maker.prompt).toContain("got wrong-1");
  });

  test("from finished work that is not merged, unless the campaign is new", async () => {
    using loop = new Loop();
    await loop.run();
    expect([await callsMaker(loop), await callsMaker(loop, "--fresh")]).toEqual([false, true]);
  });
});

test("with proveIn: workspace, a dry run keeps its checks out of the checkout", async () => {
  const criteria = [criterion("total", { check: "touch wrote-here && ./test/total.sh" })];
  using loop = new Loop({ contract: { criteria, workspace: { proveIn: "workspace" } } });
  expect([await callsMaker(loop), loop.exists("wrote-here")]).toEqual([true, false]);
});
