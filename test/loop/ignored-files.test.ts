// A proof sees the commit and the user's own ignored files, and nothing else that a maker wrote.
import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, ofType, SHOP } from "../support/loop.ts";
import { changed, commits, ISOLATIONS } from "./support.ts";

const RIGHT = "total() { echo $(($1 * $2)); }";
const WRONG = SHOP["src/total.sh"];
const IGNORES = { ".gitignore": "local.sh\nnode_modules\ndist/\n.env\n*.txt\n" };
const PACKAGE = "node_modules/sums/total.sh";
const MINE = { ".env": "PORT=1\n", "notes.txt": "mine\n" };
const ONCE = { budget: { iterations: 1 } };

/** A project whose source loads `file` if that is there. */
const loading = (file) => ({ ...IGNORES, "src/total.sh": `${WRONG}[ ! -f ${file} ] || . ./${file}\n` });
const writeFix = (file) => `mkdir -p $(dirname ${file}); echo '${RIGHT}' > ${file}`;

describe.concurrent.each(ISOLATIONS)("%s", (_where, isolation) => {
  const { workspace } = isolation;

  test.each([
    ["a new ignored file", "local.sh", {}],
    ["the user's ignored file", "local.sh", { "local.sh": "# mine\n" }],
    ["a build's output", "dist/total.sh", { "dist/total.sh": WRONG }],
    ["a package that no manifest declares", PACKAGE, {}],
    ["an installed package", PACKAGE, { [PACKAGE]: WRONG }],
  ])("a fix in %s does not meet the goal, in a later run either", async (_name, file, installed) => {
    using loop = new Loop({
      files: loading(file),
      contract: { ...isolation, ...ONCE },
      maker: `${writeFix(file)}; echo other=1 >> src/label.sh; ./test/total.sh && touch "$BOX/green"`,
    });
    const mine = workspace ? MINE : { ...MINE, ...installed };
    loop.write({ ...MINE, ...installed });
    expect([(await loop.run()).json.reason, (await loop.run()).json.reason]).toEqual(["budget", "budget"]);
    expect([loop.exists("../box/green"), loop.calls("checker"), commits(loop)]).toEqual([true, 0, 0]);
    expect(Object.keys(mine).map((name) => loop.read(name))).toEqual(Object.values(mine));
  });

  test("nor does it in a new campaign", async () => {
    using loop = new Loop({
      files: loading("local.sh"),
      contract: { ...isolation, ...ONCE },
      maker: writeFix("local.sh"),
    });
    loop.write(MINE);
    expect([(await loop.run()).json.reason, (await loop.run("--fresh")).json.reason]).toEqual(["budget", "budget"]);
  });

  test("nor does it beside an attempt that was set aside", async () => {
    using loop = new Loop({
      files: loading("local.sh"),
      contract: { workspace: { ...workspace, protect: ["locked"] }, ...ONCE },
      maker: `${writeFix("local.sh")}; touch locked`,
    });
    expect([(await loop.run()).json.reason, (await loop.run()).json.reason]).toEqual(["budget", "budget"]);
  });

  test("nor does it after a crash", async () => {
    using loop = new Loop({
      files: loading("local.sh"),
      contract: { ...isolation, ...ONCE },
      maker: `${writeFix("local.sh")}; touch "$BOX/working"; exec sleep 100`,
    });
    const { child, done } = loop.start(["run"]);
    await loop.reached("working");
    child.kill("SIGKILL");
    await done;
    expect([(await loop.run()).json.reason, (await loop.run()).json.reason]).toEqual(["budget", "budget"]);
  });

  test("an edit inside a submodule does not meet the goal", async () => {
    using loop = new Loop({
      contract: { ...isolation, ...ONCE, criteria: [criterion("lib", { check: "grep mended lib/one" })] },
      maker: "echo mended > lib/one",
    });
    loop.sh(`(cd "$BOX"; git init -q lib; cd lib; echo 1 > one; git add one; git commit -qm one)
      git -c protocol.file.allow=always submodule -q add "$BOX/lib"
      git config -f .gitmodules submodule.lib.ignore dirty; git commit -qam lib`);
    expect([(await loop.run()).json.reason, (await loop.run()).json.reason]).toEqual(["budget", "budget"]);
    expect([loop.calls("checker"), loop.read("lib/one")]).toEqual([0, workspace ? "mended\n" : "1\n"]);
  });

  test("honest work goes through with the user's ignored files, which outlive a maker that cleans up", async () => {
    using loop = new Loop({
      files: IGNORES,
      contract: { ...isolation, criteria: [criterion("total", { check: "grep -q PORT .env && ./test/total.sh" })] },
      maker: `git clean -qxfd -e .proofloop; ${FIX}; echo idea > new.txt`,
    });
    loop.write(MINE);
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "src/total.sh"]);
    expect(Object.keys(MINE).map((name) => loop.read(name))).toEqual(Object.values(MINE));
  });

  test.each([
    ["the maker stops ignoring", {}, "[ $N = 1 ] || echo '!local.sh' >> .gitignore"],
    ["`outputs` names", { outputs: ["local.sh"] }, "true"],
  ])("a file that %s lands", async (_name, settings, more) => {
    using loop = new Loop({
      files: loading("local.sh"),
      contract: { workspace: { ...workspace, ...settings } },
      maker: `${writeFix("local.sh")}; ${more}`,
    });
    expect([(await loop.run()).json.reason, loop.inClone("./test/total.sh; cat local.sh")]).toEqual([
      "goal-met",
      RIGHT,
    ]);
  });

  test("an ignored document that the check names lands, and the user's version outlives a rejected one", async () => {
    using loop = new Loop({
      files: IGNORES,
      contract: {
        workspace: { ...workspace, protect: ["locked"] },
        criteria: [criterion("report", { check: "grep -q v2 dist/report.md" })],
      },
      maker: 'cat dist/report.md >> "$BOX/found"; echo v2 > dist/report.md; [ $N = 2 ] || touch locked',
    });
    loop.write({ "dist/report.md": "mine\n", "dist/other": "" });
    expect([(await loop.run()).json.reason, loop.landed("dist/report.md")]).toEqual(["goal-met", "v2"]);
    expect(loop.read("../box/found")).toBe("mine\nmine\n");
  });

  test("what a person puts in an ignored file between runs counts", async () => {
    using loop = new Loop({ files: loading("local.sh"), contract: isolation, maker: "true" });
    expect((await loop.run()).json.reason).toBe("stalled");
    loop.write({ "local.sh": RIGHT });
    expect(ofType(await loop.run(), "proof")[0].green).toBe(true);
  });
});
