import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, ofType, SHOP } from "../support/loop.ts";

const RIGHT = "total() { echo $(($1 * $2)); }";
const LOADS_LOCAL = {
  ".gitignore": "local.sh\n*.txt\n.env\n",
  "src/total.sh": `${SHOP["src/total.sh"]}[ ! -f local.sh ] || . ./local.sh\n`,
};
/** The shop's test, which does `first` and then loads `file`. */
const testOf = (file, first = "") => ({
  "test/total.sh": SHOP["test/total.sh"].replace(". ./src/total.sh", () => `${first}\n. ./${file}`),
});
const ending = async (loop) => [(await loop.run()).json.reason, loop.calls("maker")];

describe.concurrent("an experiment that is cut short", () => {
  async function cut(signal, missing, maker) {
    const pause = `if [ -e $BOX/made -a ! -e ${missing} -a ! -e $BOX/trial ]; then touch $BOX/trial; sleep 60; fi`;
    const loop = new Loop({
      files: { ...LOADS_LOCAL, ...testOf("src/total.sh", pause) },
      maker: `${maker}; touch $BOX/made`,
    });
    loop.write({ "own.txt": "mine\n" });
    const { child, done } = loop.start(["run", "--json"]);
    await loop.reached("trial");
    child.kill(signal);
    await done;
    return loop;
  }
  const NOTES = `${FIX}; echo idea > notes.txt; echo more >> own.txt`;

  test("gives the files back in the next run", async () => {
    using loop = await cut("SIGKILL", "notes.txt", NOTES);
    expect([await ending(loop), loop.sh("cat notes.txt own.txt")]).toEqual([["goal-met", 1], "idea\nmine\nmore"]);
  });

  test("keeps both, where a person has written the file since", async () => {
    using loop = await cut("SIGKILL", "notes.txt", NOTES);
    loop.write({ "own.txt": "newer\n" });
    const [{ ref }] = ofType(await loop.run(), "kept");
    expect([loop.read("own.txt"), loop.read(`${ref}/own.txt`)]).toEqual(["newer\n", "mine\nmore\n"]);
  });

  test.each(["SIGKILL", "SIGINT"])("by %s is made again", async (signal) => {
    using loop = await cut(signal, "local.sh", `echo '${RIGHT}' > local.sh`);
    expect((await loop.run()).json.reason).toBe("stalled");
  });
});

describe.concurrent("an experiment spares what the check does not need", () => {
  test("beside a fix that it takes away", async () => {
    using loop = new Loop({
      files: LOADS_LOCAL,
      maker: `echo '${RIGHT}' > local.sh; for name in .env a.txt own.txt z.txt; do echo typed >> $name; done`,
      contract: { budget: { iterations: 1 } },
    });
    loop.write({ "own.txt": "mine\n" });
    const [{ ref }] = ofType(await loop.run(), "kept");
    expect([loop.sh(`ls -A '${ref}'`), loop.sh("cat .env own.txt")]).toEqual(["local.sh", "typed\nmine\ntyped"]);
  });

  test("when the check wavers", async () => {
    const once = "if [ -e $BOX/made -a ! -e notes.txt -a ! -e $BOX/red ]; then touch $BOX/red; exit 1; fi";
    using loop = new Loop({
      files: { ...LOADS_LOCAL, ...testOf("src/total.sh", once) },
      maker: `${FIX}; echo idea > notes.txt; touch $BOX/made`,
    });
    expect([await ending(loop), loop.exists("notes.txt")]).toEqual([["goal-met", 1], true]);
  });

  test("and keeps what was saved while it ran", async () => {
    const save = "[ ! -e $BOX/made -o -e notes.txt ] || echo saved > notes.txt";
    using loop = new Loop({
      files: { ...LOADS_LOCAL, ...testOf("src/total.sh", save) },
      maker: `${FIX}; echo idea > notes.txt; touch $BOX/made`,
    });
    await loop.run();
    expect(loop.sh("cat notes.txt .git/proofloop/*/ignored-work/overwritten/notes.txt")).toBe("idea\nsaved");
  });
});

describe.concurrent("an ignored file that follows from the work is no fix of its own", () => {
  const RESHAPE = "tr -s ' ' '\\t'";

  test.each([
    ["in a folder for generated code", "src/__generated__/sums.sh", RESHAPE],
    ["beside its source", "src/total.js", RESHAPE],
    ["under a header", "src/sums.sh", `{ echo '# Generated file'; ${RESHAPE}; }`],
    ["with the same new lines", "src/sums.sh", "cat"],
  ])("%s", async (_name, output, filter) => {
    const build = `mkdir -p $(dirname ${output}); ${filter} < src/total.sh > ${output}`;
    using loop = new Loop({ files: { ".gitignore": output, ...testOf(output) }, maker: `${FIX}; ${build}` });
    loop.sh(build);
    expect([await ending(loop), loop.prompt("checker", 1).includes(output)]).toEqual([["goal-met", 1], true]);
  });

  test("when the check builds it, and trusts its cache", async () => {
    const build = "mkdir -p tmp .cache; cmp -s src/total.sh .cache/key || tee tmp/sums.sh .cache/key < src/total.sh";
    using loop = new Loop({
      files: { ".gitignore": "tmp\n.cache\n", ...testOf("tmp/sums.sh", build) },
      maker: `${FIX}; ./test/total.sh`,
    });
    expect(await ending(loop)).toEqual(["goal-met", 1]);
  });

  test.each([
    ["a new env file", ".env", `${FIX}; echo v2 > .env`],
    ["a migrated database", "data/db.json", "echo 'echo v2 > data/db.json' > migrate.sh; sh migrate.sh"],
    ["a document that the check names", "data/report.md", "echo v2 > data/report.md"],
    ["a dependency in a folder with a tracked file", "vendor/sums/a.sh", "mkdir vendor/sums; echo v2 > $FILE"],
    ["a package in a virtualenv of any name", "py/share/a.sh", "mkdir py/share; echo v2 > $FILE"],
  ])("%s", async (_name, file, maker) => {
    using loop = new Loop({
      files: { ".gitignore": ".env\ndata\nvendor/*\n!.keep\n", "vendor/.keep": "", "py/.gitignore": "*\n" },
      contract: { criteria: [criterion("new", { check: `grep -q v2 ${file}` })] },
      maker: `FILE=${file}; ${maker}`,
    });
    loop.write({ "data/db.json": "v1\n", "py/pyvenv.cfg": "" });
    expect(await ending(loop)).toEqual(["goal-met", 1]);
  });
});

describe.concurrent("a build's folder is no excuse", () => {
  test.each([
    ["beside a comment", "dist/total.sh", "echo '# tidied' >> src/total.sh"],
    ["beside prose and a test", "dist/total.sh", "echo Fixed > NEWS.md; echo true > test/more.sh"],
    ["for new code that the work loads", "src/total.sh", "mv dist/total.sh dist/fix.sh; echo '. dist/fix.sh' > $FILE"],
  ])("%s", async (_name, file, more) => {
    using loop = new Loop({
      files: { ".gitignore": "dist\n", ...testOf(file) },
      maker: `FILE=${file}; echo '${RIGHT}' > dist/total.sh; ${more}`,
      contract: { budget: { iterations: 1 } },
    });
    loop.write({ "dist/total.sh": SHOP["src/total.sh"] });
    expect(await ending(loop)).toEqual(["budget", 1]);
  });
});

test("a check that builds for itself is not tried again because of a gate", async () => {
  using loop = new Loop({
    files: { ".gitignore": "tmp\n", ...testOf("tmp/sums.sh", "mkdir -p tmp; cp src/total.sh tmp/sums.sh; sleep 0.1") },
    contract: { gates: ["test -d src"] },
  });
  expect([await ending(loop), loop.sh("ls .proofloop/*/logs").includes("without")]).toEqual([["goal-met", 1], false]);
});
