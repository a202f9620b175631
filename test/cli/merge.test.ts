import { describe, expect, test } from "bun:test";
import { BREAK_LABEL, criterion, FIX, IN_PLACE, Loop, UNCONFINED } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";

const merge = (loop) => loop.proofloop("merge", "--json");
const GATED = { gates: ["./test/label.sh"] };
const MOVE_ON = "echo news > NEWS; git add NEWS; git commit -qm news";
const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
/** The refs, the index and the files. */
const everything = (loop) =>
  loop.sh("git for-each-ref; git ls-files -s; git status --porcelain; git ls-files -zco | xargs -0 cksum");
const hook = (loop, name, body) => loop.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${body}\n` });
/** A gate that runs `$BOX/during` once, when a test has written it. */
const DURING = {
  files: { gate: '#!/bin/sh\nif [ -f "$BOX/during" ]; then mv "$BOX/during" "$BOX/done"; sh "$BOX/done"; fi\n' },
  contract: { gates: ["./gate", "./test/label.sh"], ...UNCONFINED },
};

async function finished(settings = {}, before = "true") {
  const loop = new Loop(settings);
  loop.sh(before);
  expect((await loop.run()).json.reason).toBe("goal-met");
  return loop;
}

describe.concurrent("merge", () => {
  test("fast-forwards, removes the folders, and is then neither advised nor repeated", async () => {
    using loop = await finished({ contract: { gates: ["./test/label.sh", "test -f never"] } });
    const status = async () => (await loop.proofloop("status")).stdout;
    expect(await status()).toContain("then `proofloop merge`.");
    hook(loop, "post-merge", 'git rev-parse HEAD > "$BOX/after"');
    const { code, json } = await merge(loop);
    const tip = loop.sh("git rev-parse proofloop/loop");
    expect([code, json.result, json.commit, json.proofs.length]).toEqual([0, "fast-forward", tip, 2]);
    expect(loop.sh('./test/total.sh; git status --porcelain; ls "$HOME/proofloop-folders"; cat "$BOX/after"')).toBe(
      tip,
    );
    expect(await status()).not.toContain("proofloop merge");
    const again = await merge(loop);
    expect([again.code, again.json.result]).toEqual([0, "up-to-date"]);
  });

  test.each([
    ["conflict", "echo 'total() { echo 1; }' > src/total.sh; git commit -qam mine"],
    ["red", `${BREAK_LABEL}; git commit -qam mine`],
    ["uncommitted-conflict", "echo 'total() { echo 1; }' > src/total.sh"],
    ["uncommitted-conflict", "echo 'total() { echo 1; }' > src/total.sh; git add -u; git restore -s HEAD src"],
    ["uncommitted-conflict", "echo extra >> .git/info/exclude; echo mine > extra"],
    ["uncommitted-conflict", "echo extra >> .git/info/exclude; mkdir extra; echo mine > extra/file"],
    ["hook-refused", `${MOVE_ON}; cp /bin/false .git/hooks/pre-merge-commit`],
  ])("changes nothing and exits 1: %s after %s", async (result, meanwhile) => {
    using loop = await finished({ contract: GATED, maker: `${FIX}; echo new > extra` }, "echo idea > IDEA");
    loop.sh(meanwhile);
    const before = everything(loop);
    const { code, json } = await merge(loop);
    expect([code, json.merged, json.result, everything(loop)]).toEqual([1, false, result, before]);
  });

  test("makes a signed merge commit that the hooks have seen", async () => {
    using loop = await finished({}, "echo idea > IDEA");
    loop.sh(MOVE_ON);
    hook(loop, "commit-msg", 'printf "\\nSeen: yes\\n" >> "$1"');
    writeFiles(loop.box, {
      gpg: '#!/bin/sh\ncat > /dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho "-----BEGIN PGP SIGNATURE-----"\n',
    });
    loop.sh('git config commit.gpgsign true; git config gpg.program "$BOX/gpg"');
    expect((await merge(loop)).json.result).toBe("merge-commit");
    expect(loop.sh("git cat-file commit HEAD")).toMatch(/gpgsig.*Merge branch 'proofloop\/loop'\n\nSeen: yes/s);
    expect(loop.sh("git cat-file commit HEAD^2")).toContain("gpgsig");
    expect(loop.sh("./test/total.sh; cat NEWS; git status --porcelain")).toBe("news\n?? IDEA");
  });

  test("leaves uncommitted work as it is, staged or not, and out of the history", async () => {
    using loop = await finished(
      { contract: GATED, files: { old: "old\n" } },
      "echo idea > IDEA; echo '# staged' >> test/label.sh; git add test; echo '# not' >> test/label.sh; rm old",
    );
    const work = "git status --porcelain; git diff; git diff --cached; cat IDEA";
    const before = loop.sh(`echo more >> IDEA; ${work}`);
    const { json } = await merge(loop);
    expect([json.result, json.committed, json.uncommitted]).toEqual([
      "fast-forward",
      [],
      ["IDEA", "old", "test/label.sh"],
    ]);
    expect(loop.sh(work)).toBe(before);
    expect(loop.sh("git log --format= --name-only ORIG_HEAD..")).toBe("src/total.sh");
    expect([(await merge(loop)).json.result, (await loop.proofloop("audit")).code]).toEqual(["up-to-date", 0]);
  });

  test("commits the test that was the goal and a file that the fix needs, and no other", async () => {
    using loop = await finished(
      {
        files: { "all.sh": '#!/bin/sh\nfor test in test/*.sh; do "$test" || exit 1; done\n' },
        contract: { criteria: [criterion("all", { check: "./all.sh" })] },
        maker: "echo '. ./src/times.sh; total() { times_ $1 $2; }' > src/total.sh",
      },
      "git rm -q --cached test/total.sh; git commit -qm untested; echo idea > IDEA; echo '# mine' >> test/label.sh; echo 'times_() { echo $(($1 * $2)); }' > src/times.sh",
    );
    expect((await merge(loop)).json.committed).toEqual(["src/times.sh", "test/total.sh"]);
    expect(loop.sh("git status --porcelain")).toBe("M test/label.sh\n?? IDEA");
  });

  test("keeps later edits of files that the maker changed too, each where it was", async () => {
    using loop = await finished(
      { files: { list: LINES }, maker: `${FIX}; sed -i s/5/maker/ list draft` },
      "sed -i s/1/early/ list; cp list draft",
    );
    loop.sh("sed -i s/3/staged/ list; git add list; sed -i s/9/late/ list draft");
    const { json } = await merge(loop);
    const words = (command) => loop.sh(`${command} | grep [a-z] | xargs`);
    expect(["git show HEAD:list", "git show :list", "cat list", "git show HEAD:draft", "cat draft"].map(words)).toEqual(
      ["early maker", "early staged maker", "early staged maker late", "early maker", "early maker late"],
    );
    expect(words(`git show ${json.kept}:list`)).toBe("early staged late");
  });

  test("takes uncommitted work that the user has since finished and committed", async () => {
    using loop = await finished({ maker: `${FIX}; sed -i s/5/maker/ draft` }, `printf '${LINES}' > draft`);
    loop.sh("sed -i s/9/late/ draft; git add draft; git commit -qm draft");
    expect((await merge(loop)).json.result).toBe("merge-commit");
    expect(loop.sh("git status --porcelain; grep [a-z] draft")).toBe("maker\nlate");
  });

  test("merges what an unfinished campaign has landed, and the rest later", async () => {
    using loop = new Loop({
      contract: { criteria: [criterion("total"), criterion("extra", { needs: ["total"] })], budget: { iterations: 1 } },
    });
    loop.write({ "test/extra.sh": "#!/bin/sh\ntest -f extra\n", IDEA: "idea\n" });
    expect((await loop.proofloop("run")).stdout).toContain("`proofloop merge` takes what has landed");
    const { code, json } = await merge(loop);
    expect([code, json.unmet, json.committed]).toEqual([0, ["extra"], []]);
    loop.script({ maker: "touch extra" });
    loop.write({ "loop-contract.md": loop.read("loop-contract.md").replace('"iterations":1', '"iterations":3') });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect((await merge(loop)).json).toMatchObject({
      result: "fast-forward",
      commits: 1,
      committed: ["test/extra.sh"],
    });
    expect(loop.sh("./test/total.sh; ./test/extra.sh; git status --porcelain")).toBe("M loop-contract.md\n?? IDEA");
  });

  test.each([
    [MOVE_ON, "merge-commit"],
    [`${BREAK_LABEL}; git commit -qam mine`, "red"],
  ])("proves again if the user commits during the proof: %s", async (commit, result) => {
    using loop = await finished(DURING);
    writeFiles(loop.box, { during: `cd '${loop.dir}'; ${commit}; git tag mine` });
    expect((await merge(loop)).json.result).toBe(result);
    loop.sh("git merge-base --is-ancestor mine main");
  });

  test.each([1, 2, 3, 4])(
    "loses nothing if it is killed at write %d to the checkout, and then finishes",
    async (step) => {
      using loop = await finished(
        { files: { list: LINES }, maker: `${FIX}; sed -i s/5/maker/ list` },
        "sed -i s/1/early/ list",
      );
      loop.sh("sed -i s/3/staged/ list; git add list; sed -i s/9/late/ list");
      writeFiles(loop.box, {
        "bin/git": `#!/bin/sh
case "$PWD $*" in *--dry-run*) ;; "${loop.dir} "*"read-tree -m -u"* | *"update-ref ORIG_HEAD"* | *"proofloop: merge "*)
  echo >> "$BOX/steps"
  if [ $(wc -l < "$BOX/steps") = ${step} ]; then ${Bun.which("git")} "$@"; kill -9 $PPID; exit; fi
esac
exec ${Bun.which("git")} "$@"
`,
      });
      const killed = await loop.start(["merge"], { env: { PATH: `${loop.box}/bin:${loop.env.PATH}` } }).done;
      const words = (command) => loop.sh(`${command} | grep [a-z] | xargs`);
      const mine = () => ["git show :list", "cat list"].map((command) => words(command).replace(" maker", ""));
      expect([killed.code, mine()]).toEqual(["SIGKILL", ["early staged", "early staged late"]]);
      expect([(await merge(loop)).code, mine()]).toEqual([0, ["early staged", "early staged late"]]);
      expect([words("git show HEAD:list"), loop.sh("git status --porcelain")]).toEqual(["early maker", "MM list"]);
    },
  );

  test.each(["true", "git commit -qam more"])(
    "ticks the plan beside a box that the user has added: %s",
    async (then) => {
      using loop = await finished({
        files: { "plan.md": "- [ ] Count the quantity\n" },
        contract: { ...GATED, criteria: [], intake: { plan: "plan.md" } },
      });
      loop.sh(`echo '- [ ] Add a receipt' >> plan.md; ${then}`);
      expect([(await merge(loop)).code, loop.read("plan.md")]).toEqual([
        0,
        "- [x] Count the quantity\n- [ ] Add a receipt\n",
      ]);
      expect(loop.sh("git status --porcelain")).toBe(then === "true" ? "M plan.md" : "");
    },
  );

  test("under mustPass, an older failure may stay and one that the merge causes may not", async () => {
    using loop = await finished({
      files: {
        "test/old.sh": "#!/bin/sh\nexit 1\n",
        "tap.sh": `#!/bin/sh
echo "TAP version 13"; n=0; code=0
for test in test/*.sh; do n=$((n + 1)); if "$test" > /dev/null; then echo "ok $n - $test"; else echo "not ok $n - $test"; code=1; fi; done
echo "1..$n"; exit $code
`,
      },
      contract: { criteria: [criterion("total", { check: "./tap.sh", mustPass: ["total"] })] },
    });
    loop.write({ "test/unit.sh": '#!/bin/sh\n. ./src/total.sh\n[ "$(total 2 2)" = 2 ]\n' });
    loop.sh("git add test; git commit -qm unit");
    expect((await merge(loop)).json).toMatchObject({
      result: "red",
      proofs: [{ excerpt: expect.stringContaining("unit.sh") }],
    });
    loop.sh("git rm -q test/unit.sh; git commit -qm gone");
    expect((await merge(loop)).json.result).toBe("merge-commit");
  });

  test("takes moved files, links, and files that become folders", async () => {
    using loop = await finished({
      files: { one: "1\n", "two/file": "2\n", three: "3\n" },
      maker: `${FIX}; rm -r one two; mkdir one; echo 1 > one/file; echo 2 > two; mv three 'f our'; ln -s src link`,
    });
    expect([(await merge(loop)).code, loop.sh("git status --porcelain; git diff proofloop/loop")]).toEqual([0, ""]);
  });

  test("keeps a sparse checkout sparse", async () => {
    using loop = await finished({ files: { "far/away": "1\n" }, maker: `${FIX}; echo 2 > far/away; echo 3 > far/new` });
    loop.sh("git sparse-checkout set src test");
    expect((await merge(loop)).code).toBe(0);
    expect([loop.exists("far"), loop.sh("git status --porcelain; git show HEAD:far/away")]).toEqual([false, "2"]);
  });

  test("refuses a checkout that cannot take a merge, and says what to do", async () => {
    using loop = await finished({ contract: IN_PLACE });
    const refusal = async (script) => {
      const before = loop.sh(`${script}; git rev-parse main`);
      const { code, stderr } = await merge(loop);
      return code === 2 && loop.sh("git rev-parse main") === before && stderr;
    };
    expect((await loop.proofloop("status")).stdout).toContain("`git switch main` and `proofloop merge`");
    expect(await refusal("true")).toContain("is on proofloop/loop itself.\nRun `git switch main`");
    expect(await refusal("git switch -q --detach main")).toContain("No branch is checked out");
    expect(await refusal("git switch -q main; ! git rebase --root --exec false > /dev/null")).toContain("half done");
    loop.sh("git rebase --abort");
    expect((await merge(loop)).json.result).toBe("fast-forward");
  });

  test("refuses before a run, during one, when nothing landed and without git", async () => {
    using loop = new Loop({
      maker: 'touch "$BOX/working"; until [ -f "$BOX/go" ]; do sleep 0.1; done',
      contract: { budget: { iterations: 1 } },
    });
    loop.write({ IDEA: "idea\n" });
    expect((await merge(loop)).stderr).toContain("There is no branch");
    const run = loop.run();
    await loop.reached("working");
    expect((await merge(loop)).code).toBe(13);
    loop.sh('touch "$BOX/go"');
    await run;
    expect((await merge(loop)).stderr).toContain("Nothing has landed");
    using plain = new Loop({ git: false });
    expect((await merge(plain)).stderr).toContain("no git repository");
  });
});
