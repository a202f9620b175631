// The user's checkout stays theirs, and a campaign starts from what they see in it.
import { expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, ofType, WANDER } from "../support/loop.ts";

const PAUSE = `touch "$BOX/working"; while [ ! -e "$BOX/go" ]; do sleep 0.02; done`;
const IGNORES = { ".gitignore": ".env\nshop.db\n" };

/** Runs `script` in the checkout while the maker is at work. */
async function meanwhile(loop, script, ...flags) {
  const running = loop.run(...flags);
  await loop.reached("working");
  loop.sh(`${script}\ntouch "$BOX/go"`);
  return running;
}

async function killed(loop) {
  const { child, done } = loop.start(["run", "--json"]);
  await loop.reached("working");
  child.kill("SIGKILL");
  await done;
}

test.concurrent("nothing that a maker does with git or to ignored files reaches the checkout", async () => {
  const maker = `git clean -xfdq; git branch -qD main; git tag -d v1; git config user.name Maker; ${FIX}; git commit -qam mine; git push origin HEAD:refs/heads/pushed`;
  using loop = new Loop({ maker, files: IGNORES });
  loop.write({ ".env": "PORT=1\n", "shop.db": "rows\n" });
  loop.sh(`git tag v1; git init -q --bare "$BOX/remote"; git remote add origin "$BOX/remote"`);
  const look = `git status -sb --ignored -- . ':!.proofloop'; git show-ref --heads --tags | grep -v proofloop; cat .git/config .env shop.db; git ls-remote origin`;
  const before = loop.sh(look);
  const result = await loop.run();
  expect([result.json.reason, loop.sh(look)]).toEqual(["goal-met", before]);
  expect(loop.sh(`git log -1 --format=%s ${ofType(result, "kept")[0].ref}`)).toBe("mine");
});

test.concurrent("what the user edits and commits meanwhile stays theirs, through a rejection too", async () => {
  using loop = new Loop({ maker: `if [ $N = 1 ]; then ${PAUSE}; rm test/total.sh; else ${FIX}; fi` });
  const result = await meanwhile(loop, "echo a > hot; git add hot; git commit -qm hot; echo '# mine' >> src/label.sh");
  expect([result.json.reason, ofType(result, "set-aside").length]).toEqual(["goal-met", 1]);
  expect(loop.sh("git log -1 --format=%s; git status --porcelain")).toBe("hot\n M src/label.sh");
  expect(loop.sh("git diff --name-only main~ proofloop/loop")).toBe("src/total.sh");
});

test.concurrent.each([
  ["its own folder", {}, ""],
  ["place", IN_PLACE, "git checkout -q proofloop/loop"],
])("after a kill of a run in %s, a hotfix stays on main", async (_, contract, back) => {
  using loop = new Loop({ maker: `if [ $N = 1 ]; then ${PAUSE}; fi; ${FIX}`, contract });
  await killed(loop);
  loop.sh(`git checkout -q main; echo a > hot; git add hot; git commit -qm hot; ${back}`);
  expect([(await loop.run()).json.reason, loop.sh("git log -1 --format=%s main")]).toEqual(["goal-met", "hot"]);
});

test.concurrent("uncommitted work is the first commit, without the contract and secrets", async () => {
  using loop = new Loop({ contract: { criteria: [criterion("total", { check: "./test/new.sh" })] } });
  loop.write({
    "test/new.sh": "#!/bin/sh\nset -e\ntest -s .env.local\n./test/total.sh\n",
    ".env.local": "API_TOKEN=made-up-48151623\n",
    "notes.txt": "the token is made-up-48151623\n",
    "loop-contract.md": `${loop.read("loop-contract.md")}\n`,
  });
  loop.sh("git rm -q src/label.sh");
  const before = loop.sh("git status --porcelain");
  const result = await loop.run();
  expect([result.json.reason, loop.sh("git status --porcelain")]).toEqual(["goal-met", before]);
  expect(ofType(result, "uncommitted")).toMatchObject([
    { taken: true, files: ["src/label.sh", "test/new.sh"], withheld: [".env.local", "notes.txt"] },
  ]);
  expect(
    loop.sh("git diff --name-only main proofloop/loop~; git diff --name-only proofloop/loop~ proofloop/loop"),
  ).toBe("src/label.sh\ntest/new.sh\nsrc/total.sh");
});

test.concurrent.each(["--committed", "--if-red"])("%s starts from the commit", async (flag) => {
  using loop = new Loop();
  loop.write({ "idea.txt": "half\n" });
  expect([(await loop.run(flag)).json.reason, loop.landed("idea.txt")]).toEqual(["goal-met", undefined]);
});

test.concurrent("a campaign that goes on says that it lacks newer uncommitted work, and --fresh takes it", async () => {
  using loop = new Loop({ maker: WANDER, contract: { budget: { iterations: 1 } } });
  loop.write({ "idea.txt": "one\n" });
  await loop.run();
  loop.write({ "idea.txt": "two\n" });
  expect([ofType(await loop.run(), "uncommitted")[0].taken, loop.landed("idea.txt")]).toEqual([false, "one"]);
  await loop.run("--fresh");
  expect(loop.landed("idea.txt")).toBe("two");
});

test.concurrent("the user can check out the loop's branch and commit on it during a run", async () => {
  using loop = new Loop({ maker: `${PAUSE}; ${FIX}` });
  const result = await meanwhile(
    loop,
    "git checkout -q proofloop/loop; echo a > mine; git add mine; git commit -qm mine",
  );
  expect([result.json.reason, loop.calls("maker"), loop.landed("mine")]).toEqual(["goal-met", 1, "a"]);
  loop.inClone("./test/total.sh");
  expect(loop.sh("git status --porcelain; git log -1 --format=%s")).toBe("mine");
});

test.concurrent("a lowered budget takes effect at the next iteration, and needs no acceptance", async () => {
  using loop = new Loop({ maker: `${PAUSE}; ${WANDER}` });
  const result = await meanwhile(loop, `sed -i 's/"iterations":6/"iterations":2/' loop-contract.md`);
  expect([result.json.reason, (await loop.run()).json.reason, loop.calls("maker")]).toEqual(["budget", "budget", 2]);
});

test.concurrent("another edit of the contract during a maker's turn needs --accept-contract", async () => {
  using loop = new Loop({ maker: `${PAUSE}; ${WANDER}`, contract: { budget: { iterations: 1 } } });
  const result = await meanwhile(loop, `sed -i 's/"iterations":1/"iterations":2/' loop-contract.md`);
  const refused = await loop.run();
  expect([result.json.reason, refused.code, loop.calls("maker")]).toEqual(["budget", 2, 1]);
  expect(refused.stderr).toContain("--accept-contract");
  expect([(await loop.run("--accept-contract")).json.reason, loop.calls("maker")]).toEqual(["budget", 2]);
});

test.concurrent("a box that the user adds to their plan is picked up", async () => {
  const contract = { criteria: [], intake: { plan: "plan.md" } };
  using loop = new Loop({ maker: `${PAUSE}; echo $N > item-$N`, contract, files: { "plan.md": "- [ ] Add one\n" } });
  const result = await meanwhile(loop, "echo '- [ ] Add two' >> plan.md");
  expect([result.json.reason, loop.landed("item-2")]).toEqual(["goal-met", "2"]);
  expect(loop.prompt("maker", 2)).toContain("Add two");
});

test.concurrent("work that a killed maker left outlives the removal of its folder", async () => {
  using loop = new Loop({ maker: `${FIX}; ${PAUSE}` });
  await killed(loop);
  expect((await loop.proofloop("folders", "--remove")).code).toBe(0);
  expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 1]);
});

test.concurrent("in place, ignored files that a maker cleans away come back", async () => {
  using loop = new Loop({ maker: `git clean -xfdq -e .proofloop; ${FIX}`, contract: IN_PLACE, files: IGNORES });
  loop.sh("echo PORT=1 > .env; chmod 600 .env");
  expect([(await loop.run()).json.reason, loop.sh("cat .env; stat -c %a .env")]).toEqual(["goal-met", "PORT=1\n600"]);
});

test.concurrent("--committed starts from the branch that is checked out, and --if-red keeps to its base", async () => {
  using loop = new Loop();
  await loop.run();
  loop.sh("git merge -q proofloop/loop; git switch -qc feature; git checkout main~ -- src; git commit -qm again");
  expect([(await loop.run("--if-red")).json.reason, loop.calls("maker")]).toEqual(["nothing-to-do", 1]);
  expect([(await loop.run("--committed")).json.reason, loop.calls("maker")]).toEqual(["goal-met", 2]);
});

test.concurrent("an ignored output is committed, unless it holds a secret", async () => {
  const maker = `${FIX}; mkdir out; echo rows > out/dump; cp .env out/settings`;
  using loop = new Loop({
    maker,
    files: { ".gitignore": "out\n.env\n" },
    contract: { workspace: { outputs: ["out"] } },
  });
  loop.write({ ".env": "API_TOKEN=made-up-27182818\n" });
  expect([(await loop.run()).json.reason, loop.landed("out/dump"), loop.landed("out/settings")]).toEqual([
    "goal-met",
    "rows",
    undefined,
  ]);
});
