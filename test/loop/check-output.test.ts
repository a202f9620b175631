import { describe, expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, SHOP } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

/** The shop's test, which does `first` before it tests. */
const testThat = (first) => ({ "test/total.sh": SHOP["test/total.sh"].replace(". ./src", () => `${first}\n. ./src`) });

describe.concurrent("a file that the check creates", () => {
  const files = testThat(
    'echo $$ > run.pid; [ -f rate ] || echo 0 > rate; grep -q 19 rate || { echo "FAIL rate"; exit 1; }',
  );

  test.each([
    ["alone", FIX, "true", "rate"],
    ["with a change to the source", "true", FIX, "rate\nsrc/total.sh"],
  ])("may be the fix, %s", async (_name, before, more, expected) => {
    using loop = new Loop({ files, maker: `echo 19 > rate; ${more}; ./test/total.sh` });
    loop.sh(`${before}; git commit -qam before --allow-empty`);
    expect([(await loop.run()).json.reason, loop.calls("maker"), changed(loop)]).toEqual(["goal-met", 1, expected]);
  });

  test.each([".memo", "out.txt"])("is no fix if it is the check's own record: %s", async (file) => {
    using loop = new Loop({
      files: testThat(`grep -qs ok ${file} && exit; echo no > ${file}`),
      maker: `echo ok > ${file}`,
    });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["stalled", ""]);
  });

  test("shows in the report's diff then", async () => {
    using loop = new Loop({ files, maker: `echo 19 > rate; ${FIX}` });
    await loop.run();
    await loop.proofloop("report", "--out", `${loop.box}/report.html`);
    expect(loop.read(`${loop.box}/report.html`)).toMatch(/\+19\b/);
  });

  test("is guarded like any other work then", async () => {
    using loop = new Loop({ files, maker: `echo 19 > rate; ${FIX}`, contract: { workspace: { protect: ["rate"] } } });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["stalled", ""]);
  });
});

describe.concurrent("a tracked file that the check rewrites, when the maker ran the check", () => {
  const stamped = { "stats.md": "Runs\nlast: 0\n", ...testThat('printf "Runs\\nlast: $$\\n" > stats.md') };

  test.each([
    ["with a new figure", stamped, {}],
    ["by adding a line", { "stats.md": "Runs\n", ...testThat("cat src/total.sh >> stats.md") }, {}],
    ["as a record of the run", { "last-run.md": "none\n", ...testThat("echo done > last-run.md") }, {}],
    ["in place", stamped, IN_PLACE],
    ["outside `allow`", stamped, { workspace: { allow: ["src/**"] } }],
  ])("stays out of the commit: %s", async (_name, files, contract) => {
    using loop = new Loop({ files, contract, maker: `./test/total.sh; ${FIX}; ./test/total.sh` });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "src/total.sh"]);
  });

  test("keeps an edit of the maker's own", async () => {
    using loop = new Loop({
      files: { "notes.md": "version 1\nspace \n", ...testThat("sed 's/ $//' notes.md > n; mv n notes.md") },
      maker: `${FIX}; printf 'version 2\\nspace \\n' > notes.md; ./test/total.sh`,
    });
    expect([(await loop.run()).json.reason, loop.landed("notes.md")]).toEqual(["goal-met", "version 2\nspace"]);
  });

  test.each(["src/api.sh", "API.md"])("lands if it is generated from the work: %s", async (file) => {
    using loop = new Loop({
      files: { [file]: "stale\n", ...testThat(`cp src/total.sh ${file}`) },
      maker: `${FIX}; ./test/total.sh`,
    });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", `${file}\nsrc/total.sh`]);
  });

  test("lands if bringing it up to date is the fix", async () => {
    const check = "cp index.md old; ls src > index.md; cmp old index.md";
    using loop = new Loop({
      files: { "index.md": "" },
      contract: { criteria: [criterion("index", { check })] },
      maker: "ls src > index.md",
    });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "index.md"]);
  });
});

describe.concurrent.each(ISOLATIONS)("with core.fileMode=false, %s", (_where, isolation) => {
  const criteria = [criterion("runs", { check: "ls -l src/total.sh | grep ^-rwx" })];
  const CHMOD = "chmod +x src/total.sh";
  const OFF = "git config core.fileMode false";

  test.each([
    ["the user", OFF, CHMOD],
    ["the maker", "true", `${OFF}; ${CHMOD}`],
  ])("set by %s, a chmod lands", async (_name, before, maker) => {
    using loop = new Loop({ contract: { ...isolation, criteria }, maker });
    loop.sh(before);
    expect([(await loop.run()).json.reason, loop.sh("git ls-tree proofloop/loop src/total.sh").slice(0, 6)]).toEqual([
      "goal-met",
      "100755",
    ]);
  });

  test("modes that already differ are nobody's work", async () => {
    using loop = new Loop({ contract: isolation });
    loop.sh(`${OFF}; chmod +x src/*`);
    expect([(await loop.run()).json.reason, loop.sh("git diff --summary main proofloop/loop")]).toEqual([
      "goal-met",
      "",
    ]);
  });
});
