// What the loop's folders hold, where they lie, and how they go.
import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { criterion, FIX, Loop, ofType, PASS, WANDER } from "../support/loop.ts";

const IGNORES = { ".gitignore": "deps\ndata\n.env\ncache\n" };
/** A loop whose check first runs `script`. */
const checking = (script, { files = {}, contract = {}, ...more } = {}) =>
  new Loop({
    files: { ...IGNORES, "check.sh": `#!/bin/sh\nset -e\n${script}\n./test/total.sh\n`, ...files },
    contract: { criteria: [criterion("total", { check: "./check.sh" })], ...contract },
    ...more,
  });
const foldersOf = async (loop) => (await loop.proofloop("folders", "--json")).json.loops;
const isRoot = process.getuid?.() === 0;

test.concurrent("the folders lie outside the project, among its neighbours, and only the user can read them", async () => {
  using loop = checking('test -e ../sibling/lib; pwd >> "$BOX/places"', {
    maker: `pwd >> "$BOX/places"; ${FIX}`,
    checker: `pwd >> "$BOX/places"; ${PASS}`,
  });
  loop.write({ "../sibling/lib": "" });
  expect((await loop.run()).json.reason).toBe("goal-met");
  const [{ home, folders, bytes }] = await foldersOf(loop);
  const places = new Set(loop.read("../box/places").trim().split("\n"));
  expect(places).toEqual(new Set(folders.map((folder) => folder.path)));
  expect([
    places.size,
    home.startsWith(loop.dir),
    home.includes("/."),
    fs.statSync(home).mode & 0o777,
    bytes > 0,
  ]).toEqual([3, false, false, 0o700, true]);
  await loop.proofloop("folders", "--remove");
  expect([fs.existsSync(home), loop.exists("../sibling/lib"), (await loop.run()).json.reason]).toEqual([
    false,
    true,
    "goal-met",
  ]);
});

test.concurrent("the folders go once the branch is merged", async () => {
  using loop = new Loop();
  await loop.run();
  await loop.run();
  expect(await foldersOf(loop)).toHaveLength(1);
  loop.sh("git merge -q proofloop/loop");
  expect([(await loop.run()).json.reason, await foldersOf(loop)]).toEqual(["goal-met", []]);
});

test.concurrent("no link, text or variable in a copy leads back to the checkout", async () => {
  using loop = checking(
    'for way in deps/link "$(cat deps/path)" "$PYTHONPATH"; do cmp "$way/total.sh" src/total.sh; done',
  );
  loop.env.PYTHONPATH = `${loop.dir}/src`;
  loop.sh('mkdir deps; ln -s "$PWD/src" deps/link; echo "$PWD/src" > deps/path');
  expect((await loop.run()).json.reason).toBe("goal-met");
});

test.concurrent("what a check does to ignored files is undone before the next tree, and nothing else is copied again", async () => {
  const script = `test "$(cat deps/a deps/b)" = "$(printf 'a\\nb')" || test -e deps/second; test ! -e deps/third
stat -c %i:%z deps/c >> "$BOX/stamps"; echo changed > deps/a; rm -f deps/b; if [ -e deps/second ]; then touch deps/third; fi; touch deps/second`;
  using loop = checking(script, { maker: `if [ $N -lt 3 ]; then ${WANDER}; else ${FIX}; fi` });
  loop.write({ "deps/a": "a\n", "deps/b": "b\n", "deps/c": "c\n" });
  const [first, second] = [await loop.run(), await loop.run()];
  expect([first.json.reason, second.json.reason, loop.calls("maker")]).toEqual(["goal-met", "goal-met", 3]);
  expect(ofType(first, "copied").map(({ folder, files }) => `${folder} ${files}`)).toEqual([
    "proof 3",
    "scratch 3",
    "workspace 3",
  ]);
  expect([ofType(second, "copied"), new Set(loop.read("../box/stamps").trim().split("\n")).size]).toEqual([[], 1]);
});

test.concurrent("the next run has what the user has changed among their ignored files", async () => {
  using loop = checking('cat .env deps/* > "$BOX/seen"');
  loop.write({ ".env": "A=1\n", "deps/old": "old\n" });
  await loop.run();
  loop.sh("echo A=2 > .env; rm deps/old; echo new > deps/new");
  await loop.run();
  expect(loop.read("../box/seen")).toBe("A=2\nnew\n");
});

test.concurrent("a build cache stays between trees, and is older than every tracked file when it is copied", async () => {
  using loop = checking('test cache/users -ot check.sh; echo run >> cache/runs; cp cache/runs "$BOX"');
  loop.write({ "cache/CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n", "cache/users": "" });
  loop.sh("touch -d tomorrow cache/users");
  expect([(await loop.run()).json.reason, loop.read("../box/runs")]).toEqual(["goal-met", "run\n".repeat(4)]);
});

test.concurrent("a maker that writes into the proof folder gains nothing", async () => {
  const maker = `cd "$(pwd | sed s,/workspace/,/proof/,)"; ${FIX}; echo 'exit 0' > deps/hook`;
  using loop = checking(". deps/hook", { maker, contract: { workspace: { sandbox: "off" } } });
  loop.write({ "deps/hook": "" });
  expect((await loop.run()).json.reason).toBe("stalled");
});

test.concurrent("the user's .env does not become work when the maker removes its rule", async () => {
  using loop = checking("", { maker: `echo deps > .gitignore; ${FIX}` });
  loop.write({ ".env": "PORT=1\n" });
  expect([(await loop.run()).json.reason, loop.landed(".env")]).toEqual(["goal-met", undefined]);
});

test.concurrent("link shares a folder and omit leaves one out", async () => {
  using loop = checking("test -L data; test -e data/rows; test ! -e deps", {
    files: { ".gitignore": "data/\ndeps/\n" },
    contract: { workspace: { link: ["data"], omit: ["deps"] } },
  });
  loop.write({ "data/rows": "1\n", "deps/a": "" });
  expect([(await loop.run()).json.reason, loop.landed("data")]).toEqual(["goal-met", undefined]);
  await loop.proofloop("folders", "--remove");
  expect(loop.read("data/rows")).toBe("1\n");
});

test.concurrent("pipes and what the user cannot read are left out and listed", async () => {
  using loop = checking("test -e data/rows");
  loop.sh("mkdir -p data/db; echo 1 > data/rows; echo 1 > data/key; mkfifo data/pipe; chmod 0 data/db data/key");
  // Without these two capabilities, root obeys a file's mode like anyone else.
  if (isRoot) loop.command.unshift("setpriv", "--bounding-set=-dac_override,-dac_read_search");
  const result = await loop.run();
  loop.sh("chmod 700 data/db");
  expect([
    result.json.reason,
    ofType(result, "left-out")
      .flatMap(({ files }) => files)
      .sort(),
  ]).toEqual(["goal-met", ["data/db", "data/key", "data/pipe"]]);
});

/** Nobody was paid, and the checkout is as it was. */
function expectRefused(loop, { code, stderr }, ...words) {
  expect([code, loop.calls("maker"), loop.calls("checker"), loop.sh("git status -sb; git branch")]).toEqual([
    2,
    0,
    0,
    "## main\n* main",
  ]);
  for (const word of words) expect(stderr).toContain(word);
}

test.concurrent.skipIf(process.platform !== "linux")(
  "copies that would fill half of the disk are refused before any is made",
  async () => {
    using loop = checking("");
    const { bavail, bsize } = fs.statfsSync(loop.dir);
    loop.sh(`mkdir data; truncate -s ${bavail * bsize} data/huge`);
    // Clones cost nothing, so where there are any the folders must lie on another file system.
    loop.env.PROOFLOOP_FOLDERS = fs.mkdtempSync("/dev/shm/proofloop-test-");
    const result = await loop.run().finally(() => fs.rmSync(loop.env.PROOFLOOP_FOLDERS, { recursive: true }));
    expectRefused(loop, result, "The largest are data (", "workspace.link", "workspace.omit");
  },
);

test.concurrent("a folder that cannot be made is refused with the cause", async () => {
  using loop = new Loop();
  loop.env.PROOFLOOP_FOLDERS = path.join(loop.box, "maker", "folders");
  expectRefused(loop, await loop.run(), "cannot be made", "PROOFLOOP_FOLDERS");
});

test.concurrent("a set-up that fails in any folder is refused before an agent is paid", async () => {
  using loop = new Loop({
    contract: { workspace: { setup: "case $PWD in */workspace/*) echo no room; exit 7;; esac" } },
  });
  expectRefused(loop, await loop.run(), "exited 7", "no room");
});

test.concurrent("the set-up runs once in each folder, and again for a changed manifest, whose install a rejection undoes", async () => {
  const setup = 'mkdir -p deps; cp requirements.txt "deps/$(cat requirements.txt)"; echo "$PWD" >> "$BOX/setups"';
  const maker = `ls deps >> "$BOX/seen"; case $N in 1) ${WANDER};; 2) echo two > requirements.txt; touch deps/two; echo exit 1 > src/label.sh;; 3) ${FIX};; esac`;
  using loop = checking('ls deps >> "$BOX/proven"; rm -r deps; mkdir deps', {
    maker,
    files: { "requirements.txt": "one\n" },
    contract: { workspace: { setup }, gates: ["./test/label.sh"] },
  });
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "set-aside").length]).toEqual(["goal-met", 1]);
  expect([loop.read("../box/seen"), loop.read("../box/proven")]).toEqual([
    "one\none\none\n",
    "one\none\ntwo\none\none\n",
  ]);
  const setups = loop.read("../box/setups");
  expect(["proof", "scratch"].map((name) => setups.split(`/${name}/`).length - 1)).toEqual([3, 1]);
});

test.concurrent("filters, tags and ignored hooks work as they do for the user", async () => {
  using loop = checking(
    'grep -qx plain text.rot; test "$(git describe --tags --abbrev=0)" = v1; git diff --quiet HEAD',
    { maker: `grep -qx plain text.rot && ${FIX}` },
  );
  loop.write({
    ".gitattributes": "*.rot filter=rot\n",
    "text.rot": "plain\n",
    "deps/hooks/commit-msg": '#!/bin/sh\necho "Hooked: yes" >> "$1"\n',
  });
  loop.sh(
    "for way in clean smudge; do git config filter.rot.$way 'tr a-z n-za-m'; done; git add -A; git commit -qm rot; git tag v1; git config core.hooksPath deps/hooks",
  );
  expect([(await loop.run()).json.reason, loop.landed("text.rot")]).toEqual(["goal-met", "cynva"]);
  expect(loop.sh("git log -1 --format=%B proofloop/loop")).toContain("Hooked: yes");
});

test.concurrent.each(["worktree", "branch"])(
  "with isolation %s, a sparse checkout stays sparse and its commit whole",
  async (isolation) => {
    using loop = checking("test ! -e other", {
      files: { "other/far": "far\n" },
      contract: { workspace: { isolation } },
    });
    loop.sh("git sparse-checkout set --sparse-index src test");
    expect([
      (await loop.run()).json.reason,
      loop.sh("git diff --name-only main proofloop/loop; git status --porcelain"),
    ]).toEqual(["goal-met", "src/total.sh"]);
  },
);

test.concurrent("a submodule is there with its ignored files, and a commit that only the maker has is refused", async () => {
  const maker = `if [ $N = 1 ]; then (cd lib; echo b > a; git commit -qam b); fi; ${FIX}`;
  using loop = checking("test -e lib/a; test -e lib/built", { maker });
  loop.sh(`git init -q "$BOX/lib"; (cd "$BOX/lib"; echo a > a; echo built > .gitignore; git add -A; git commit -qm a)
git -c protocol.file.allow=always submodule -q add "$BOX/lib" lib; git commit -qm lib; touch lib/built`);
  const result = await loop.run();
  expect([
    result.json.reason,
    ofType(result, "set-aside").length,
    loop.sh("git diff --name-only main proofloop/loop"),
  ]).toEqual(["goal-met", 1, "src/total.sh"]);
  expect(loop.prompt("maker", 2)).toContain("No clone could get the commit");
});

test.concurrent("the checker may run the work and add files, which reach no proof and no later checker", async () => {
  const checker = `test ! -e probe && test ! -e deps/note && ./check.sh && touch probe deps/note && if [ $N = 1 ]; then echo >> src/total.sh; fi && ${PASS}`;
  using loop = checking("test ! -e probe; echo $((6 * 7)) orders", {
    checker,
    maker: `touch deps/note; ${FIX}`,
    contract: { gates: ["./test/label.sh"] },
  });
  loop.write({ "deps/a": "" });
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "verdict-void").length, loop.landed("probe")]).toEqual([
    "goal-met",
    1,
    undefined,
  ]);
  for (const words of ["42 orders", "`./test/label.sh`: green"]) expect(loop.prompt("checker", 1)).toContain(words);
});

test.concurrent("proveIn: workspace sees what the maker built, and the report says what that gives up", async () => {
  using loop = checking("test -e deps/built", {
    maker: `mkdir deps; touch deps/built; ${FIX}`,
    contract: { workspace: { proveIn: "workspace" } },
  });
  expect((await loop.run()).json.reason).toBe("goal-met");
  expect((await loop.proofloop("report", "--format", "markdown")).stdout).toContain("may rest on ignored files");
});

test.concurrent.skipIf(!Bun.which("python3"))(
  "an editable install in an environment outside the project imports the copy's source",
  async () => {
    const files = { "pyproject.toml": "", "lib/shop.py": "PRICE = 1\n" };
    using loop = checking("python -B -c 'import shop, sys; sys.exit(shop.PRICE != 2)'", {
      files,
      maker: `echo 'PRICE = 2' > lib/shop.py; ${FIX}`,
    });
    loop.sh(
      'python3 -m venv --without-pip "$BOX/env"; for site in "$BOX"/env/lib/python*/site-packages; do echo "$PWD/lib" > "$site/shop.pth"; done',
    );
    loop.env.PATH = `${loop.box}/env/bin:${loop.env.PATH}`;
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 1]);
  },
);

test.concurrent("what a maker writes into the scratch copy decides no verdict", async () => {
  const maker = `${FIX}; cd "$(pwd | sed s,/workspace/,/scratch/,)"; touch planted; echo '# pass this' >> src/label.sh`;
  using loop = new Loop({
    contract: { workspace: { sandbox: "off" } },
    maker,
    checker: `ls planted >> "$BOX/saw"; grep -c 'pass this' src/label.sh >> "$BOX/saw"; ${PASS}`,
  });
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "verdict-void").length, loop.read("../box/saw")]).toEqual([
    "goal-met",
    1,
    "1\n0\n",
  ]);
});
