import { describe, expect, test } from "bun:test";
import { FIX, IN_PLACE, Loop, ofType, SHOP, UNCONFINED } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

describe.concurrent("the workspace", () => {
  test("in place, uncommitted work is refused, but the operator's files are not", async () => {
    using loop = new Loop({ contract: IN_PLACE });
    loop.write({ "notes.txt": "mine" });
    const { code, stderr } = await loop.run();
    expect([code, loop.sh("git branch --show-current")]).toEqual([2, "main"]);
    expect(stderr).toMatch(/notes\.txt[\s\S]*isolation: worktree/);
    loop.sh("mv notes.txt STEERING.md; echo Soon. >> loop-contract.md; git add loop-contract.md");
    expect([(await loop.run()).code, loop.sh("git diff --name-only main HEAD")]).toEqual([0, "src/total.sh"]);
    expect(loop.read("loop-contract.md")).toContain("Soon.");
  });

  test("a copy leaves the checkout alone, and runs its set-up", async () => {
    using loop = new Loop({
      files: { ".gitignore": "ready\n" },
      maker: `test -f ready && ${FIX}`,
      contract: { workspace: { setup: "touch ready" } },
    });
    loop.write({ "src/total.sh": "half an idea" });
    expect([(await loop.run()).code, loop.read("src/total.sh"), loop.sh("git branch --show-current")]).toEqual([
      0,
      "half an idea",
      "main",
    ]);
    expect(loop.sh("git show proofloop/loop:src/total.sh")).toContain("$1 * $2");
  });

  test.each(ISOLATIONS)(
    "work that was finished %s awaits review, and follows the base once it is squashed in",
    async (_name, contract) => {
      using loop = new Loop({ contract, maker: `${FIX}; echo $N > take` });
      await loop.run();
      const tip = loop.sh("git rev-parse proofloop/loop");
      loop.sh("git checkout -q main; echo a > other; git add other; git commit -qm other");
      expect([(await loop.run()).code, loop.calls("maker"), loop.sh("git rev-parse proofloop/loop")]).toEqual([
        0,
        1,
        tip,
      ]);
      loop.sh(
        "git checkout -q main; git merge -q --squash proofloop/loop; git commit -qm squash; git checkout -q HEAD~1 -- src; git commit -qm regress",
      );
      expect([(await loop.run()).code, loop.calls("maker"), (await loop.status()).iterations]).toEqual([0, 2, 1]);
      expect(loop.sh("git rev-parse proofloop/loop~1")).toBe(loop.sh("git rev-parse main"));
    },
  );

  test.each(ISOLATIONS)("%s, --fresh keeps an unmerged branch under another name", async (_where, contract) => {
    using loop = new Loop({ contract });
    await loop.run();
    const tip = loop.sh("git rev-parse proofloop/loop; git checkout -q main");
    await loop.run("--fresh");
    expect([loop.calls("maker"), loop.sh(`git rev-parse proofloop/loop-${tip.slice(0, 8)}`)]).toEqual([2, tip]);
  });

  test("without version control, even a maker that wipes .proofloop is undone", async () => {
    using loop = new Loop({
      git: false,
      contract: UNCONFINED,
      maker: `if [ $N = 1 ]; then rm -rf .proofloop src/label.sh; else ${FIX}; fi`,
    });
    const result = await loop.run();
    expect([result.code, ofType(result, "set-aside").length, loop.exists(".git"), loop.exists("src/label.sh")]).toEqual(
      [0, 1, false, true],
    );
    loop.write({ "notes.txt": "changes the folder's times" });
    expect([(await loop.run()).code, (await loop.proofloop("ledger", "verify")).code]).toEqual([0, 0]);
    expect(loop.sh("ls $HOME/.local/state/proofloop | wc -l")).toBe("1");
  });

  test.each(ISOLATIONS)(
    "%s, a project may be a subfolder, with globs relative to it",
    async (_where, { workspace }) => {
      const project = Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`apps/my shop/${name}`, text]));
      using loop = new Loop({ project, maker: `${FIX}; [ $N = 2 ] || echo >> src/label.sh` });
      loop.contract({ workspace: { ...workspace, protect: ["src/label.sh"] } }, "apps/my shop/loop-contract.md");
      const result = await loop.start(["run", "--json"], { cwd: "apps/my shop/src" }).done;
      expect([result.code, loop.calls("maker"), loop.sh("git diff --name-only main proofloop/loop")]).toEqual([
        0,
        2,
        "apps/my shop/src/total.sh",
      ]);
    },
  );

  test.each(ISOLATIONS)("%s, nested ignore rules mean what they mean to git", async (_where, contract) => {
    const files = { "lib/.gitignore": "*.log\n/top\n!keep.log\n", "tool/.gitignore": "*\n" };
    using loop = new Loop({
      files,
      contract,
      maker: `${FIX}; mkdir lib/a; touch a.log lib/a/b.log lib/keep.log lib/top lib/a/top tool/cache`,
    });
    await loop.run();
    expect(changed(loop).split("\n")).toEqual(["a.log", "lib/a/top", "lib/keep.log", "src/total.sh"]);
  });

  test("the project's .env and bunfig do nothing, and secrets stay out of the ledger", async () => {
    const files = {
      ".env": "DB_URL=very-private-value\n",
      "bunfig.toml": 'preload = ["./boom.js"]\n',
      "boom.js": "process.exit(99)",
    };
    using loop = new Loop({
      files,
      env: { API_TOKEN: "tok-123456" },
      maker: `${FIX}; echo "[$DB_URL] $API_TOKEN"; cat .env`,
    });
    const result = await loop.run();
    expect(ofType(result, "attempt")[0].account).toBe("[] [redacted]\nDB_URL=[redacted]");
    expect(loop.sh("grep -rlE 'very-private|tok-123456' .proofloop || true")).toBe("");
  });
});
