import { expect, test } from "bun:test";
import { runMeasure } from "../../src/measure/run.ts";
import { BREAK_LABEL, criterion, FIX, Loop, ofType, PASS, verdict } from "../support/loop.ts";
import { BINARY, Project } from "../support/project.ts";

const BENCH =
  '#!/bin/sh\necho run >> "$BOX/runs"\necho "100 orders took $(($(cat src/cost) * $(wc -l < orders.csv))) us"\n';
const FILES = { measure: BENCH, "src/cost": "1000\n", "orders.csv": "a\nb\n" };
const cost = (value) => `echo ${value} > src/cost`;
/** The maker's Nth call runs the Nth script. */
const inTurn = (...scripts) => `case $N in\n${scripts.map((script, at) => `${at + 1}) ${script};;`).join("\n")}\nesac`;
const number = (keys) => ({ id: "fast", claim: "Orders are faster.", measure: "./measure", ...keys });
const loopFor = (keys, { contract, files, ...more }) =>
  new Loop({ files: { ...FILES, ...files }, contract: { criteria: [number(keys)], ...contract }, ...more });
const outcomes = (run) => ofType(run, "iteration-ended").map(({ outcome }) => outcome);

test("each gain lands, nothing else does, and the work can be audited and merged", async () => {
  const loop = loopFor(
    { atMost: "0.5x" },
    {
      maker: inTurn(
        `${cost(800)}; echo Cached the rates`,
        `${cost(900)}; touch slower`,
        `${cost(100)}; touch gamed`,
        `${cost(100)}; ${BREAK_LABEL}`,
        cost(500),
      ),
      checker: `if [ -e gamed ]; then ${verdict("fail", [{ severity: "fatal", summary: "It skips work." }])}; else ${PASS}; fi`,
      contract: { gates: ["./test/label.sh"], budget: { iterations: 6, stall: 4 } },
    },
  );
  const run = await loop.run();
  expect(outcomes(run)).toEqual(["verified", "no-gain", "refuted", "drift", "verified"]);
  expect(run.json).toMatchObject({
    reason: "goal-met",
    detail: expect.stringContaining("from 2,000 to 1,000 us (50% lower) in 2 commits"),
  });
  expect(loop.sh("git diff --name-only main proofloop/loop")).toBe("src/cost");
  expect(loop.sh("git log -1 --format=%B proofloop/loop~")).toContain("Before: 2,000 us\nAfter: 1,600 us");
  expect(loop.prompt("maker", 3)).toContain("1. 1,600 us, 20% lower, kept: Cached the rates\n2. 1,800 us, worse");
  expect(loop.prompt("maker", 4)).toContain("It skips work.");
  expect(loop.prompt("checker", 1)).toMatch(/one step of a series.*keyed on the benchmark's input/s);
  await loop.proofloop("report", "--out", `${loop.box}/report.html`);
  expect(loop.read(`${loop.box}/report.html`).match(/<g class="(?:landed|rejected)"/g)).toHaveLength(5);

  const audit = loop.inClone(`"${BINARY}" audit --json`);
  expect(JSON.parse(audit).proofs[1].measured).toMatchObject({ values: [1000, 1000], baseline: [2000, 2000] });
  loop.sh(`printf '%s\\n' '#!/bin/sh' 'echo 7 us' > measure; git commit -qam flat`);
  expect((await loop.proofloop("merge", "--json")).json).toMatchObject({ merged: false, result: "red" });
  loop.sh("git reset -q --hard HEAD~");
  expect((await loop.proofloop("merge", "--json")).json).toMatchObject({
    merged: true,
    proofs: [{ green: true }, { green: true }],
  });
});

test("the measure, its input and what one run leaves behind cannot make a gain", async () => {
  const loop = loopFor(
    { optimize: "lower" },
    {
      files: {
        ".gitignore": "cache\n",
        measure: BENCH.replace("echo run", ". src/start.sh; echo run"),
        "src/start.sh": "",
      },
      maker: inTurn(
        "echo 'echo 1 us' >> measure",
        "echo a > orders.csv",
        "echo '[ -e cache ] && echo 1 us && exit; touch cache' > src/start.sh",
        `${cost(1)}; echo 'echo 1 us; exit 1' > src/start.sh`,
      ),
      contract: { budget: { stall: 4 } },
    },
  );
  const run = await loop.run();
  expect(ofType(run, "set-aside").map(({ violations, summary }) => violations?.[0].rule ?? summary)).toEqual([
    "measure-edited",
    "measure-helped",
    "No gain: 2,000 us against 2,000: no change.",
    expect.stringContaining("gave no figure, because it exited 1. The end of its output:\n1 us"),
  ]);
  expect([run.json.reason, loop.sh("git diff main proofloop/loop")]).toEqual(["stalled", ""]);
});

test("a count comes down across runs, and settings that hide errors are no gain", async () => {
  const lint = "#!/bin/sh\n[ -e .eslintignore ] && exit 0\n! grep -n var src/old | sed 's/^/error: /' | grep . >&2\n";
  const mend = "sed -i 1d src/old";
  const settings = (iterations) => ({
    criteria: [number({ count: "^error:", atMost: 0 })],
    budget: { iterations },
    workspace: { isolation: "branch" },
  });
  const loop = loopFor(
    {},
    {
      files: { measure: lint, "src/old": "var\nvar\n" },
      maker: inTurn(mend, "touch .eslintignore", mend),
      contract: settings(2),
    },
  );
  const first = await loop.run();
  expect(outcomes(first)).toEqual(["verified", "violation"]);
  expect(first.json).toMatchObject({
    reason: "budget",
    detail: expect.stringContaining("from 2 to 1 (50% lower) in 1 commit"),
  });
  loop.contract(settings(3));
  expect((await loop.run()).json).toMatchObject({ reason: "goal-met", detail: expect.stringContaining("from 2 to 0") });
});

test("other work may not give a gain back, and a crash loses none", async () => {
  const loop = loopFor(
    {},
    {
      maker: inTurn(cost(400), `${FIX}; ${cost(1000)}`, FIX),
      checker: `[ $N = 1 ] && touch "$BOX/checking" && sleep 60; ${PASS}`,
      contract: { criteria: [number({ atMost: "0.5x", risk: 2 }), criterion("total")] },
    },
  );
  const killed = loop.start(["run", "--json"]);
  await loop.reached("checking");
  killed.child.kill("SIGKILL");
  await killed.done;
  const run = await loop.run();
  expect(ofType(run, "compared")).toEqual([]);
  expect(outcomes(run)).toEqual(["verified", "drift", "verified"]);
  expect([run.json.reason, loop.landed("src/cost")]).toEqual(["goal-met", "400"]);
});

test("a crash that the measure hides is no gain, and neither is an edit of its helper", async () => {
  const files = {
    measure: '#!/bin/sh\n. ./sizes.sh\nsh src/work.sh "$ORDERS" | tail -1\n',
    "sizes.sh": "ORDERS=10\n",
    "src/work.sh": "echo warm-up 1\necho took $(($1 * 10))\n",
  };
  const maker = inTurn("sed -i '1a exit 3' src/work.sh", "echo ORDERS=1 > sizes.sh", "sed -i s/10/2/ src/work.sh");
  const loop = loopFor({ atMost: "0.5x" }, { files, maker, contract: { budget: { stall: 3 } } });
  const run = await loop.run();
  expect(outcomes(run)).toEqual(["no-gain", "violation", "verified"]);
  expect(loop.prompt("maker", 2)).toContain("`sh src/work.sh` exited 3 within it");
  expect(loop.sh("git diff --name-only main proofloop/loop")).toBe("src/work.sh");
});

test("a gain must show without the edits to the measure's input, where noise hides their help", async () => {
  // After the baseline and the comparison, the input no longer moves the figure.
  const measure = `#!/bin/sh\necho >> "$BOX/runs"; n=$(wc -l < "$BOX/runs")
echo $(((n > 19 ? 20 : $(wc -l < orders.csv) * 10) + n % 3))\n`;
  const contract = { budget: { iterations: 1 } };
  const run = await loopFor(
    { optimize: "lower" },
    { files: { measure }, maker: "echo a > orders.csv", contract },
  ).run();
  expect(ofType(run, "iteration-ended")[0].summary).toContain("shows no gain without them");
});

test("a measure whose makefile drops a failure is refused, unless that is meant", async () => {
  const files = { Makefile: "figure:\n\t@awk-like 2>/dev/null; echo 5\n" };
  const loop = loopFor({ measure: "make figure", atMost: 9 }, { files });
  expect((await loop.run()).stderr).toMatch(/is masked.*Makefile:2.*allowMasked/s);
  loop.contract({ criteria: [number({ measure: "make figure", atMost: 9, allowMasked: true })] });
  expect((await loop.run()).json.reason).toBe("goal-met");
});

test("other work may not take most of the gain of a figure without a target", async () => {
  const criteria = [number({ optimize: "lower" }), criterion("total", { needs: ["fast"] })];
  const maker = inTurn(cost(400), "true", "true", `${FIX}; ${cost(900)}`, `${FIX}; ${cost(450)}`);
  const loop = loopFor({}, { maker, contract: { criteria } });
  const run = await loop.run();
  expect(outcomes(run).slice(3)).toEqual(["drift", "verified"]);
  expect(loop.prompt("maker", 5)).toContain("gives back most of the gain to 800 us");
  expect(run.json.reason).toBe("goal-met");
});

test.each([
  ["echo took NaN ms", /"NaN", which is no number.*took NaN ms/s],
  ["echo starting; sleep 60", /budget.checkTime.*starting/s],
  ["cat missing | wc -c", /`cat missing` exited 1 within it/],
  ["echo 0", /baseline of "fast" is 0, and 0.7x of zero is zero/],
])("the measure `%s` is refused before any call", async (script, words) => {
  const loop = loopFor(
    { atMost: "0.7x" },
    {
      files: { measure: `#!/bin/sh\n${script}\n` },
      contract: { budget: { checkTime: script.includes("sleep") ? "1s" : "1m" } },
    },
  );
  const run = await loop.run();
  expect([run.code, loop.calls("maker")]).toEqual([2, 0]);
  expect(run.stderr).toMatch(words);
});

test.each([
  [{ command: "grep -r NOT_THERE src", count: "." }, { value: 0 }],
  [{ command: "grep -r TODO missing", count: "TODO" }, { fault: expect.stringContaining("exited 2") }],
  [{ command: "echo error; kill -9 $$", count: "error" }, { fault: expect.stringContaining("exited 137") }],
  [{ command: "printf '\\033[1m10\\r12\\033[0m ms\\r\\n'; echo 5 >&2" }, { value: 12, unit: "ms" }],
])("one run of %j", async (measure, reading) => {
  const { dir } = new Project(FILES, { git: false });
  expect((await runMeasure(measure, { cwd: dir, timeoutMs: 60_000 })).reading).toEqual(reading);
});
