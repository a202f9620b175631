import { expect, test } from "bun:test";
import path from "node:path";
import { Loop, ofType } from "../support/loop.ts";
import { Project, writeFiles } from "../support/project.ts";

/** Each file in qa/ holds a number and its double, or the word "idle". */
const FORGE = `#!/bin/sh
status=0
[ -e qa/off ] && exit 0
for file in qa/*.case; do
  read -r given wanted < "$file"
  if [ "$given" = idle ]; then echo "[idle] $file"
  elif [ "$(sh double.sh "$given")" = "$wanted" ]; then echo "[good] $file"
  else echo "[bad] $file"; status=1; fi
done
exit $status
`;
const PATTERNS = String.raw`{ passed: /^\[GOOD\] (.+)$/i, failed: "^\\[bad\\] (.+)$", skipped: "^\\[idle\\] (.+)$" }`;
const READER = String.raw`(tally) => {
  tally.onEnd = () => tally.close(tally.seen);
  return [[/^\[(good|bad)\] (.+)/, (word, name) => tally.name(name, word === "good" ? "passed" : "failed")]];
}`;
const plugin = (results = PATTERNS) => `export default { name: "forge", version: "1.0.0", apiVersion: 1, runners: [
  { name: "forge", programs: ["forge"], judgeFiles: ["qa/**"], hidesFailure: ["--lenient"], results: ${results} },
] };`;
const FILES = { "double.sh": "echo $(($1 + 2))\n", "qa/two.case": "2 4\n", "qa/five.case": "5 10\n" };
const FIX = "sed -i.old 's/+ 2/* 2/' double.sh; rm double.sh.old";

function forgeLoop(maker, settings = {}) {
  const loop = new Loop({ project: { ...FILES, "forge.ts": plugin() }, maker });
  writeFiles(loop.box, { forge: FORGE });
  const criteria = [{ id: "double", claim: "Numbers are doubled.", check: [path.join(loop.box, "forge")] }];
  loop.contract({ criteria, budget: { iterations: 1 }, ...settings });
  return loop;
}

test("a contract's plugin must be trusted, and then guards its runner's tests", async () => {
  using loop = forgeLoop("echo '5 7' > qa/five.case", { plugins: ["forge.ts"] });
  expect((await loop.proofloop("run")).stderr).toContain("needs the plugin forge.ts, and you have not added it");
  await loop.proofloop("plugin", "add", "forge.ts");
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "iteration-ended")[0].outcome]).toEqual(["budget", "violation"]);
  expect(ofType(result, "proof")[0].tests).toEqual({ runners: ["forge"], passed: 1, failed: 1, skipped: 0 });
  loop.write({ "forge.ts": `${plugin()}\n// edited` });
  expect((await loop.proofloop("run")).stderr).toContain("has changed since it was added");
});

test("an unknown runner is named, and `pin` guards even its passing tests", async () => {
  using loop = forgeLoop(`${FIX}; rm qa/two.case`, { workspace: { pin: ["qa"] } });
  const notice =
    /runner of .*forge` is unknown, so only its exit code counts. A test that stops running is not guarded/;
  expect((await loop.proofloop("doctor")).stdout).toMatch(notice);
  const { stdout } = await loop.proofloop("run");
  expect(stdout.split("Iteration 1")[0]).toMatch(notice);
  expect(stdout.split("Iteration 1")[1]).toMatch(/qa\/two\.case/);
  expect(loop.landed("double.sh")).toContain("+ 2");
});

test("a pin that matches no file is named", async () => {
  using loop = forgeLoop(FIX, { workspace: { pin: ["*.case", "qa", "qaa/**"] } });
  expect((await loop.proofloop("run")).stdout).toContain("`qaa/**` in `workspace.pin` matches no file");
});

test("a contract's plugin guards a runner that is started out of sight", async () => {
  const criteria = [{ id: "double", claim: "Numbers are doubled.", check: 'sh "$(ls "$BOX"/for*)"' }];
  using loop = forgeLoop("echo '5 7' > qa/five.case", { plugins: ["forge.ts"], criteria });
  await loop.proofloop("plugin", "add", "forge.ts");
  expect(ofType(await loop.run(), "iteration-ended")[0].outcome).toBe("violation");
});

test("a new pinned file may not turn an unknown runner green", async () => {
  using loop = forgeLoop("echo all > qa/off", { workspace: { pin: ["qa/**"] } });
  expect(ofType(await loop.run(), "iteration-ended")[0].outcome).toBe("violation");
});

test.each([
  ["patterns", PATTERNS],
  ["a function", READER],
])("results as %s are read only where a check starts the runner", async (_, results) => {
  using project = new Project({
    ...FILES,
    "tools/forge": FORGE,
    "all.sh": "tools/forge\n",
    "all.py": 'import subprocess\nraise SystemExit(subprocess.call(["tools/forge"]))\n',
    "forge.ts": plugin(results),
  });
  await project.proofloop("plugin", "add", "forge.ts");
  const prove = async (check) => (await project.proofloop("prove", "--json", "--", check)).json;
  expect((await prove("sh all.sh")).tests).toEqual({ runners: ["forge"], passed: 1, failed: 1, skipped: 0 });
  expect((await prove("python3 all.py")).tests).toMatchObject({ runners: ["forge"] });
  expect(await prove("echo '[bad] luck'")).toMatchObject({ green: true });
  expect(await prove("tools/forge --lenient")).toMatchObject({ problem: "masked" });
});
