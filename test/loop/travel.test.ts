import { expect, test } from "bun:test";
import { FIX, Loop, WANDER } from "../support/loop.ts";
import { ISOLATIONS } from "./support.ts";

test.concurrent.each(ISOLATIONS)("two clones continue one campaign %s, one at a time", async (_where, isolation) => {
  using loop = new Loop({
    maker: `${WANDER}; touch step-$N; [ $N != 3 ] || ${FIX}`,
    contract: { ...isolation, budget: { iterations: 1 } },
  });
  loop.sh("git clone -q --bare . ../remote; git remote add origin ../remote; git clone -q ../remote ../b");
  const b = (...args) => loop.start(args, { cwd: "../b" }).done;
  const allow = (iterations, file) => loop.contract({ ...isolation, budget: { iterations } }, file);

  expect([(await loop.run()).code, (await loop.proofloop("ledger", "push")).code]).toEqual([10, 0]);
  expect([(await b("ledger", "pull")).code, (await b("run")).code, loop.calls("maker")]).toEqual([0, 10, 1]);
  expect([(await loop.proofloop("ledger", "pull")).code, (await loop.run()).code]).toEqual([13, 13]);

  allow(2, "../b/loop-contract.md");
  expect([(await b("run")).code, (await b("ledger", "push")).code]).toEqual([10, 0]);
  allow(3, "loop-contract.md");
  expect([(await loop.proofloop("ledger", "pull")).code, (await loop.run()).code]).toEqual([0, 0]);
  expect([(await loop.status()).iterations, (await loop.proofloop("ledger", "verify")).code]).toEqual([3, 0]);
  expect(loop.sh("git diff --name-only main proofloop/loop")).toBe("src/total.sh\nstep-1\nstep-2\nstep-3");
});

test("of clones that pull at once, one wins", async () => {
  using loop = new Loop();
  loop.sh("git clone -q --bare . ../remote; for clone in a b c; do git clone -q ../remote ../$clone; done");
  const results = await Promise.all(
    ["a", "b", "c"].map((clone) => loop.start(["ledger", "pull"], { cwd: `../${clone}` }).done),
  );
  expect(results.map(({ code }) => code).sort()).toEqual([0, 13, 13]);
});
