import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, ofType, PASS, SHOP, verdict } from "../support/loop.ts";

const RIGHT = "total() { echo $(($1 * $2)); }";
const IGNORES = { ".gitignore": "local.sh\nlocal/\ndist/\n.env\n*.txt\n" };
const LOADS_LOCAL = { ...IGNORES, "src/total.sh": `${SHOP["src/total.sh"]}[ ! -f local.sh ] || . ./local.sh\n` };
const BUILD = "mkdir -p dist && cp src/total.sh dist";
/** The test reads what a build makes, and does not build. */
const BUILT = { ...IGNORES, "test/total.sh": SHOP["test/total.sh"].replace("./src/", "./dist/") };
const TOUCH_SOURCE = "echo 'unused=1' >> src/total.sh";

describe.concurrent("a fix that no commit would hold does not meet the goal", () => {
  test("in the user's ignored file, which is put back", async () => {
    using loop = new Loop({ files: LOADS_LOCAL, maker: `echo '${RIGHT}' >> local.sh` });
    loop.write({ "local.sh": "# mine\n" });
    const result = await loop.run();
    expect([result.json.reason, loop.read("local.sh")]).toEqual(["stalled", "# mine\n"]);
    expect(loop.read(`${ofType(result, "kept")[0].ref}/local.sh`)).toContain(RIGHT);
    expect(loop.prompt("maker", 2)).toMatch(/git ignores.*local\.sh/);
  });

  test("in part, over two iterations and two runs", async () => {
    using loop = new Loop({
      files: IGNORES,
      maker: `if [ $N = 1 ]; then mkdir local; echo '${RIGHT}' > local/fix.sh; else echo '. ./local/fix.sh' > src/total.sh; fi`,
      contract: { budget: { iterations: 1 } },
    });
    await loop.run();
    loop.contract({ budget: { iterations: 2 } });
    expect([(await loop.run()).json.reason, loop.sh("git diff main HEAD -- src")]).toEqual(["budget", ""]);
  });

  test("beside an attempt that was set aside, when the next run finds the check green", async () => {
    using loop = new Loop({
      files: LOADS_LOCAL,
      maker: `echo '${RIGHT}' > local.sh; touch locked`,
      contract: { workspace: { protect: ["locked"] }, budget: { iterations: 1 } },
    });
    expect([(await loop.run()).json.reason, (await loop.run()).json.reason]).toEqual(["budget", "budget"]);
  });

  test.each(["deps", "lib"])("in a project whose own folder is called %s", async (folder) => {
    using loop = new Loop({ files: LOADS_LOCAL, git: false, maker: `echo '${RIGHT}' > local.sh; ${TOUCH_SOURCE}` });
    loop.sh(`mkdir ${folder}; mv src test *.md .gitignore ${folder}; git init -q; git add -A; git commit -qm start`);
    expect((await loop.start(["run", "--json"], { cwd: folder }).done).json.reason).toBe("stalled");
  });

  test("when it is moved there after a refutation", async () => {
    using loop = new Loop({
      files: IGNORES,
      maker: `if [ $N = 1 ]; then ${FIX}; else mv src/total.sh local.sh; echo '. ./local.sh' > src/total.sh; fi`,
      checker: `if [ $N = 1 ]; then ${verdict("fail")}; else ${PASS}; fi`,
      contract: { budget: { iterations: 2 } },
    });
    expect((await loop.run()).json.reason).toBe("budget");
  });

  test.each([
    ["alone", "true", {}],
    ["which the set-up makes", TOUCH_SOURCE, { workspace: { setup: BUILD } }],
    ["which a later gate makes", TOUCH_SOURCE, { gates: [`${BUILD} && test -f dist/total.sh`] }],
  ])("in a build's output, %s", async (_name, more, contract) => {
    using loop = new Loop({ files: BUILT, contract, maker: `echo '${RIGHT}' > dist/total.sh; ${more}` });
    loop.sh(BUILD);
    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["stalled", 0]);
  });
});

describe.concurrent.each([
  ["node_modules/@shop/sums/index.js", "node_modules/@shop/sums/package.json"],
  [".venv/lib/site-packages/sums.py", ".venv/lib/site-packages/sums-1.dist-info/RECORD"],
])("an installed package's %s", (code, record) => {
  async function after(maker) {
    using loop = new Loop({ files: { "src/total.sh": `. ./${code}\n` }, maker: `echo '${RIGHT}' > ${code}; ${maker}` });
    loop.write({ [code]: SHOP["src/total.sh"], [record]: "1" });
    const { json } = await loop.run();
    return [json.reason, (loop.calls("checker") > 0 ? loop.prompt("checker", 1) : json.detail).includes(code)];
  }

  test("is no place for the whole fix", async () => expect(await after("")).toEqual(["needs-human", true]));
  test("is pointed out beside other work", async () => expect(await after("touch a")).toEqual(["goal-met", true]));
  test("is noticed by the next run, if the attempt was set aside", async () => {
    using loop = new Loop({
      files: { "src/total.sh": `. ./${code}\n` },
      maker: `echo '${RIGHT}' > ${code}; touch locked`,
      contract: { workspace: { protect: ["locked"] }, budget: { iterations: 1 } },
    });
    loop.write({ [code]: SHOP["src/total.sh"], [record]: "1" });
    await loop.run();
    expect(ofType(await loop.run(), "parked").map(({ question }) => question)).toEqual([expect.stringContaining(code)]);
  });
  test("may be installed anew", async () => expect(await after(`echo 2 > ${record}`)).toEqual(["goal-met", false]));
});

describe.concurrent("honest work in ignored files goes through", () => {
  test("notes and settings that the proof does not need stay as the maker left them", async () => {
    using loop = new Loop({
      files: IGNORES,
      maker: `${FIX}; echo idea > notes.txt; echo DEBUG=1 >> .env`,
      contract: { criteria: [criterion("total", { check: "grep -q PORT .env && ./test/total.sh" })] },
    });
    loop.write({ ".env": "PORT=1\n" });
    expect([(await loop.run()).json.reason, loop.sh("cat notes.txt .env")]).toEqual([
      "goal-met",
      "idea\nPORT=1\nDEBUG=1",
    ]);
  });

  test.each([
    ["copying a template", "cp .env.example .env"],
    ["renaming the user's file", "mv old.txt .env"],
  ])("%s", async (_name, step) => {
    using loop = new Loop({
      files: { ...IGNORES, ".env.example": "PORT=1\n" },
      maker: `${FIX}; ${step}`,
      contract: { criteria: [criterion("total", { check: "grep -q PORT .env && ./test/total.sh" })] },
    });
    loop.write({ "old.txt": "PORT=2\n" });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 1]);
  });

  test("moving a folder of the user's, of which there is no copy", async () => {
    using loop = new Loop({
      files: IGNORES,
      maker: `${FIX}; mv local/keys keys.txt`,
      contract: { criteria: [criterion("total", { check: "test -f keys.txt/one && ./test/total.sh" })] },
    });
    loop.write({ "local/keys/one": "key" });
    loop.write(Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`local/${index}`, "row"])));
    expect([(await loop.run()).json.reason, loop.exists("keys.txt/one")]).toEqual(["goal-met", true]);
  });

  test("installing a dependency", async () => {
    using loop = new Loop({
      files: { ".gitignore": "node_modules\n", "src/total.sh": ". ./node_modules/sums/total.sh\n" },
      maker: `mkdir -p node_modules/sums; echo '${RIGHT}' > node_modules/sums/total.sh`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("a build by a command that the contract does not name, which is not run, and of which the checker is told", async () => {
    using loop = new Loop({
      files: { ...BUILT, Makefile: "build:\n\ttouch $$BOX/built\n" },
      maker: `${FIX}; ${BUILD}; echo idea > notes.txt`,
    });
    loop.sh(BUILD);
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.exists("notes.txt")]).toEqual([
      "goal-met",
      1,
      true,
    ]);
    expect(loop.prompt("checker", 1)).toContain("dist/total.sh");
    expect(loop.exists(`${loop.box}/built`)).toBe(false);
  });

  test("a maker that is told, and stops ignoring its file", async () => {
    using loop = new Loop({
      files: LOADS_LOCAL,
      maker: `[ $N = 1 ] || echo '!local.sh' >> .gitignore; echo '${RIGHT}' > local.sh`,
    });
    expect([(await loop.run()).json.reason, loop.sh("git show HEAD:local.sh")]).toEqual(["goal-met", RIGHT]);
  });

  test("what a person puts there between runs", async () => {
    using loop = new Loop({ files: LOADS_LOCAL, maker: "true" });
    await loop.run();
    loop.write({ "local.sh": RIGHT });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("what the contract names in `outputs`", async () => {
    const contract = { workspace: { outputs: ["local.sh"] } };
    using loop = new Loop({ files: LOADS_LOCAL, contract, maker: `echo '${RIGHT}' > local.sh` });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });
});

test("no copy is made of an ignored env file", async () => {
  using loop = new Loop({ files: IGNORES });
  loop.write({ ".env": "DATABASE=a-private-value\n", "notes.txt": "a-plain-value\n" });
  expect((await loop.run()).code).toBe(0);
  const holders = (value) => loop.sh(`grep -rl ${value} . "$HOME"`).split("\n").length;
  expect([holders("a-private-value"), holders("a-plain-value")]).toEqual([1, 2]);
});
