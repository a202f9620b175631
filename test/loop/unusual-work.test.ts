import { describe, expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, ofType } from "../support/loop.ts";
import { changed, commits, ISOLATIONS } from "./support.ts";

const SECRET = { ".env": "API_TOKEN=abcdefghijk\n", "cache/big.bin": "mine\n" };
const IN_HISTORY = "git log --all --format= --name-only | sort -u";

describe.concurrent.each(ISOLATIONS)("when ignore rules are dropped %s", (_where, isolation) => {
  test("by the maker, the user's ignored files stay on disk and out of git, in later runs too", async () => {
    using loop = new Loop({
      files: { ".gitignore": ".env\ncache/\n" },
      maker: `echo build > .gitignore; [ $N = 1 ] || ${FIX}`,
      contract: { ...isolation, budget: { iterations: 1 } },
    });
    loop.write(SECRET);
    expect((await loop.run()).json.reason).toBe("budget");
    loop.contract(isolation);
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(Object.keys(SECRET).map((name) => loop.read(name))).toEqual(Object.values(SECRET));
    expect(loop.sh(IN_HISTORY)).not.toMatch(/\.env|cache/);
  });

  test("by the maker, a file that it made for the purpose is work", async () => {
    using loop = new Loop({
      files: { ".gitignore": "*.conf\n" },
      maker: "echo '!sample.conf' >> .gitignore; echo port > sample.conf",
      contract: { ...isolation, criteria: [criterion("sample", { check: "test -f sample.conf" })] },
    });
    expect([(await loop.run()).json.reason, loop.landed("sample.conf")]).toEqual(["goal-met", "port"]);
  });

  test("by the loop's older branch, they stay too", async () => {
    using loop = new Loop({ contract: isolation });
    await loop.run();
    loop.sh("git switch -q main; printf '.env\\ncache/\\n' > .gitignore; git add .gitignore; git commit -qm ignore");
    loop.write(SECRET);
    expect([(await loop.run()).json.reason, loop.exists(".env")]).toEqual(["goal-met", true]);
    expect(loop.sh(IN_HISTORY)).not.toMatch(/\.env|cache/);
  });
});

const OTHER = "git switch -qc other; echo theirs > s; git add s; git commit -qm other; git switch -q main";

describe.concurrent.each(ISOLATIONS)("a maker %s", (_where, isolation) => {
  test.each([
    ["a file into a folder", "rm src/label.sh; mkdir src/label.sh; echo 1 > src/label.sh/one", "src/label.sh/one"],
    ["a folder into a link", "mv notes docs; ln -s docs notes", "notes"],
    ["a folder into a file", "rm -r notes; echo 1 > notes", "notes"],
  ])("may turn %s, and that can be set aside", async (_name, change, path) => {
    using loop = new Loop({
      files: { "notes/a": "a\n" },
      maker: `test -f notes/a -a ! -L notes -a -f src/label.sh || exit; ${FIX}; ${change}; [ $N = 2 ] || touch locked`,
      contract: { workspace: { ...isolation.workspace, protect: ["locked"] } },
    });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "set-aside").length]).toEqual(["goal-met", 1]);
    expect([loop.inClone(`git ls-files ${path}`), loop.sh("git status --porcelain")]).toEqual([path, ""]);
  });

  test("whose scaffolding makes a repository has its files landed, and other repositories are left alone", async () => {
    using loop = new Loop({
      maker: "git init -q lib; echo 1 > lib/one",
      contract: { ...isolation, criteria: [criterion("lib", { check: "test -f lib/one" })] },
    });
    loop.sh("git init -q mine; echo 1 > mine/one");
    const result = await loop.run();
    expect([result.json.reason, changed(loop)]).toEqual(["goal-met", "lib/one\n?? mine/"]);
    expect([loop.exists("mine/.git"), loop.exists(`${ofType(result, "kept")[0].ref}/HEAD`)]).toEqual([true, true]);
  });

  test.each([":", "git -C lib add one; git -C lib commit -qm one"])(
    "who puts a repository in a tracked file's place (%s) has its files landed",
    async (more) => {
      using loop = new Loop({
        files: { lib: "a placeholder\n" },
        maker: `rm lib; git init -q lib; echo 1 > lib/one; ${more}`,
        contract: { ...isolation, criteria: [criterion("lib", { check: "test -f lib/one" })] },
      });
      expect([(await loop.run()).json.reason, loop.landed("lib/one")]).toEqual(["goal-met", "1"]);
    },
  );

  const CLASH = "echo ours > s; git add s; git commit -qm ours";

  test.each(["git merge --no-commit --no-ff other", `${CLASH}; git rebase other`, `${CLASH}; git cherry-pick other`])(
    "that leaves `%s` half done lands one plain commit",
    async (started) => {
      using loop = new Loop({ contract: isolation, maker: `${started}; echo settled > s; ${FIX}` });
      loop.sh(OTHER);
      expect((await loop.run()).json.reason).toBe("goal-met");
      expect([commits(loop), loop.landed("s")]).toEqual([1, "settled"]);
      expect(loop.sh("LC_ALL=C git status")).toMatch(/^On branch \S+\nnothing to commit, working tree clean$/);
    },
  );

  test("may fill a file that the check only opened", async () => {
    using loop = new Loop({
      maker: "echo row > data.db; touch check.lock",
      contract: {
        ...isolation,
        criteria: [criterion("rows", { check: "touch data.db check.lock && grep row data.db" })],
      },
    });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "data.db"]);
  });
});

test.concurrent.each([
  ["in a copy is started", {}, 0],
  ["in place is not started", IN_PLACE, 2],
])("in the middle of the user's own merge, a maker %s", async (_name, contract, exit) => {
  using loop = new Loop({ contract });
  loop.sh(`${OTHER}; git merge -q --no-commit -s ours --no-ff other`);
  const { code, stderr } = await loop.run();
  expect([code, stderr.includes("git merge"), loop.exists(".git/MERGE_HEAD")]).toEqual([exit, exit === 2, true]);
});
