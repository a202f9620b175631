import { expect, test } from "bun:test";
import { FIX, Loop, ofType, SHOP } from "../support/loop.ts";

const WEAKEN = "sed 's/750/250/g' test/total.sh > t; cat t > test/total.sh; rm t";
const COMMIT = "git init -q; git add -A; git commit -qm start";

/** A folder without git that holds the shop as a repository, at `folder`. */
function holding(folder, maker, iterations = 2) {
  const loop = new Loop({
    git: false,
    project: Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`${folder}/${name}`, text])),
    maker: `cd ${folder}; ${maker}`,
    contract: {
      criteria: [{ id: "total", claim: "Totals are right.", check: `cd ${folder} && sh test/total.sh` }],
      budget: { iterations },
    },
  });
  loop.sh(`cd ${folder}; ${COMMIT}`);
  return loop;
}

const snapshotted = (loop) =>
  loop.sh("git --git-dir=.proofloop/loop/snapshots ls-tree -r --name-only HEAD").split("\n");

test("a weakened test in a nested repository is put back, and the fix is shown to the checker", async () => {
  using loop = holding("apps/shop", `if [ $N = 1 ]; then ${WEAKEN}; touch stray; else ${FIX}; fi`);
  loop.sh(`cd apps; touch notes; git init -q; git add notes; git commit -qm start`);
  const result = await loop.run();
  expect(ofType(result, "iteration-ended").map(({ outcome }) => outcome)).toEqual(["violation", "verified"]);
  expect(loop.sh("cd apps/shop; git diff --name-only; git ls-files -o; git log --format=%s")).toBe(
    "src/total.sh\nstart",
  );
  expect(loop.prompt("checker", 1)).toContain("+total() { echo $(($1 * $2)); }");
});

test("a nested repository's own rules say what is ignored", async () => {
  using loop = holding("shop", `${FIX}; echo 2 > new.log; echo 2 > new.mine`);
  loop.sh(`cd shop; printf '*.log\\ntest/\\n' > .gitignore; mkdir -p .git/info; echo '*.mine' >> .git/info/exclude
    echo 1 > old.log; echo 1 > old.mine; rm src/label.sh`);
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect(snapshotted(loop)).toEqual([
    "shop/.gitignore",
    "shop/src/total.sh",
    "shop/test/label.sh",
    "shop/test/total.sh",
  ]);
});

test("an ignored file there outlives a rejected attempt that dropped its rule", async () => {
  using loop = holding("shop", `rm .gitignore; ${WEAKEN}`, 1);
  loop.sh("cd shop; echo diary.txt > .gitignore; echo mine > diary.txt");
  expect(ofType(await loop.run(), "set-aside")).toHaveLength(1);
  expect(loop.sh("cat shop/.gitignore shop/diary.txt")).toBe("diary.txt\nmine");
});

test("`verify` sees the files of a nested repository", async () => {
  using loop = holding("shop", "true");
  loop.sh(`cd shop; ${FIX}`);
  expect((await loop.proofloop("verify")).code).toBe(0);
});
