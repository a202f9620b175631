// What an iteration leaves undone to save time, and that nothing slips through for it. Counts stand in for timing.
import { expect, test } from "bun:test";
import path from "node:path";
import { criterion, FIX, Loop, PASS, WANDER } from "../support/loop.ts";
import { changed, commits, ISOLATIONS } from "./support.ts";

async function gitCalls(loop) {
  const trace = path.join(loop.box, "trace");
  await loop.start(["run"], { env: { GIT_TRACE: trace } }).done;
  const count = (pattern) => loop.read(trace).match(pattern)?.length ?? 0;
  return { scans: count(/git diff-files/g), whole: count(/git (?:read-tree|ls-tree .*-r)/g) };
}

test.concurrent("a red iteration scans the workspace once and the proof folder twice, and never reads a whole tree", async () => {
  using short = new Loop({ maker: WANDER, contract: { budget: { iterations: 1 } } });
  using long = new Loop({ maker: WANDER, contract: { budget: { iterations: 4 } } });
  const [one, four] = [await gitCalls(short), await gitCalls(long)];
  expect([four.scans - one.scans, four.whole - one.whole]).toEqual([3 * 3, 0]);
});

test.concurrent.each(ISOLATIONS)(
  "%s, what an agent stages without writing it is not committed",
  async (_where, contract) => {
    const stage = `git update-index --add --cacheinfo "100644,$(echo x | git hash-object -w --stdin),smuggled"`;
    using loop = new Loop({ contract, maker: `${FIX}; ${stage}`, checker: `${stage}; ${PASS}` });
    loop.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" });
    expect((await loop.proofloop("run")).code).toBe(0);
    expect(changed(loop)).toBe("src/total.sh");
  },
);

test.concurrent.each(ISOLATIONS)(
  "%s, a file and a folder trade places in the commit and in a restore",
  async (_where, { workspace }) => {
    const swap = "rm -r notes; echo file > notes; rm list; mkdir list; echo item > list/a";
    const maker = `${swap}; if [ $N = 1 ]; then echo > locked; else ${FIX}; fi`;
    const files = { "notes/a": "a\n", list: "list\n" };
    using loop = new Loop({
      maker: `set -e; ${maker}`,
      files,
      contract: { workspace: { ...workspace, protect: ["locked"] } },
    });
    expect((await loop.proofloop("run")).code).toBe(0);
    expect(loop.sh("git ls-tree -r --name-only proofloop/loop notes list locked; git status --porcelain")).toBe(
      "list/a\nnotes",
    );
  },
);

test.concurrent.each([
  ["the repository", ".git/hooks", ":"],
  ["the user's settings", "../box/hooks", 'git config --global core.hooksPath "$BOX/hooks"'],
])("what a hook from %s leaves behind reaches neither the commit nor the checkout", async (_where, folder, setUp) => {
  using loop = new Loop();
  loop.write({ [`${folder}/post-commit`]: "#!/bin/sh\necho > litter; touch $BOX/ran\n" });
  loop.sh(setUp);
  expect((await loop.proofloop("run")).code).toBe(0);
  expect([loop.exists("../box/ran"), changed(loop)]).toEqual([true, "src/total.sh"]);
});

test.concurrent("the second of two checks is seen to rewrite a test", async () => {
  const rewrite = `${FIX}; echo 'sed -i.bak s/750/0/ test/total.sh; rm test/total.sh.bak' >> src/label.sh`;
  const contract = { criteria: [criterion("total"), criterion("label", { confirm: 1 })], budget: { iterations: 1 } };
  using loop = new Loop({ maker: rewrite, contract });
  const { events } = await loop.proofloop("run", "--json");
  expect(events.find(({ type }) => type === "set-aside").summary).toContain("rewritten while the check ran");
});

test.concurrent("a weakened test is found among more changed files than a command line takes", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `test/${"long-name-".repeat(8)}${index}.test.js`);
  const files = Object.fromEntries(names.map((name) => [name, "test('a', () => {});\n"]));
  const maker = `for file in test/*.js; do echo >> $file; done; printf '#!/bin/sh\\n. ./src/total.sh\\n[ -n "$(total 1)" ]\\n' > test/total.sh`;
  using loop = new Loop({ maker, files, contract: { budget: { iterations: 1 } } });
  const { events } = await loop.proofloop("run", "--json");
  expect(events.find(({ type }) => type === "set-aside").cause).toBe("violation");
});

test.concurrent.each(ISOLATIONS)(
  "%s, a commit without hooks is the user's, and is in the reflog",
  async (_where, contract) => {
    using loop = new Loop({ contract });
    expect([(await loop.run()).code, changed(loop)]).toEqual([0, "src/total.sh"]);
    expect(loop.sh("git log -1 --format='%an %cn %s' proofloop/loop; git reflog -1 --format=%gs proofloop/loop")).toBe(
      "Test Test The total test passes\nproofloop: land",
    );
  },
);

test.concurrent("a commit that should be signed is not made unsigned", async () => {
  using loop = new Loop();
  loop.sh("git config commit.gpgSign true; git config gpg.program false");
  expect([(await loop.run()).json.reason, commits(loop)]).toEqual(["needs-human", 0]);
});
