// Reports of runs that are unusual, unfinished or laid out differently.
import { describe, expect, test } from "bun:test";
import { BREAK_LABEL, criterion, FIX, Loop, PASS, SHOP, spend, verdict } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";

const reportOf = async (loop, ...flags) => (await loop.proofloop("report", "--json", ...flags)).json;
const everyFormat = async (loop) =>
  (
    await Promise.all(
      ["html", "markdown", "json"].map((format) => loop.proofloop("report", "--format", format, "--out", "-")),
    )
  ).map(({ stdout }) => stdout);
const filesOf = ({ timeline }) => timeline.flatMap(({ diff }) => diff?.files ?? []);
const CHEAT_THEN_FIX = `if [ $N = 1 ]; then echo "exit 0" > test/total.sh; else ${FIX}; fi`;

describe.concurrent("report", () => {
  test("before any run", async () => {
    using loop = new Loop();
    expect(await loop.proofloop("report")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/has not run.*proofloop run/s),
    });
    for (const text of await everyFormat(loop)) expect(text).toContain("No campaign has started.");
    expect(loop.exists(".proofloop")).toBe(false);
  });

  test("the demo ends with the path of its own", async () => {
    using loop = new Loop();
    const { stdout } = await loop.start(["demo"], { env: { TMPDIR: loop.box } }).done;
    expect(stdout).toContain("`proofloop report`");
    expect(loop.read(/in a browser: (.+)/.exec(stdout)[1])).toContain("The goal is met.");
  });

  test("during a run, and after its crash, the open call's cost is unknown", async () => {
    using loop = new Loop({ maker: 'touch "$BOX/working"; sleep 100' });
    const { child, done } = loop.start(["run"]);
    await loop.reached("working");
    const live = await reportOf(loop);
    expect((await loop.proofloop("report")).code).toBe(0);
    child.kill("SIGKILL");
    await done;
    const dead = await reportOf(loop);
    expect([live.summary.label.text, dead.summary.label.text]).toEqual(["Running", "Crashed"]);
    for (const { metrics } of [live, dead])
      expect(metrics).toMatchObject({ total: { usd: null }, iterations: [{ outcome: null }] });
  });

  test.each([
    ["a worktree", { contract: { workspace: { isolation: "worktree" } } }],
    ["no version control", { git: false }],
  ])("with %s, the diffs are there", async (_name, settings) => {
    using loop = new Loop({ maker: CHEAT_THEN_FIX, ...settings });
    await loop.run();
    loop.sh(
      `${settings.git === false ? "export GIT_DIR=.proofloop/loop/snapshots;" : ""} git reflog expire --expire=now --all; git gc -q --prune=now`,
    );
    const report = await reportOf(loop);
    expect(filesOf(report).map(({ path }) => path)).toEqual(["test/total.sh", "src/total.sh"]);
    expect(report.work.diff).toMatchObject({ changed: 1, added: 1, removed: 1 });
  });

  test("a tree that a hook or a person made between attempts survives git gc too", async () => {
    using loop = new Loop({ maker: `${FIX}; echo $N > note`, contract: { budget: { iterations: 2 } } });
    loop.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho '# tidied' >> src/total.sh; exit 1\n" });
    await loop.run();
    loop.sh("echo mine > mine; git add mine; git commit -qm mine --no-verify");
    loop.contract({ budget: { iterations: 3 } });
    await loop.run();
    loop.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    const { timeline, work } = await reportOf(loop);
    expect([work, ...timeline].flatMap(({ diff }) => diff?.gone ?? [])).toEqual([false, false, false, false]);
    expect(work.unlanded).toBe(true);
  });

  test("a named loop in a subfolder gives commands that reach it", async () => {
    const project = Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`my app/${name}`, text]));
    using loop = new Loop({ project, maker: `${BREAK_LABEL}; echo '{"blocked":"How many?","options":["2","1"]}'` });
    loop.contract({ name: "cart" }, "my app/cart.md");
    await loop.run("--contract", "my app/cart.md");
    const report = await reportOf(loop, "--contract", "my app/cart.md");
    expect(filesOf(report)[0].path).toBe("my app/src/label.sh");
    const command = report.questions[0].options[0].command.replace("proofloop", '"$PROOFLOOP"');
    expect(loop.sh(`${command} --later`)).toBe("Answered total: 2");
    expect((await reportOf(loop)).campaign).toBeNull();
  });

  test("each campaign has its own", async () => {
    using loop = new Loop({
      maker: `${spend({ usd: 1 })}; ${CHEAT_THEN_FIX}`,
      contract: { budget: { iterations: 1 } },
    });
    await loop.run();
    await loop.run("--fresh");
    const [first, second] = [await reportOf(loop, "--campaign", "1"), await reportOf(loop)];
    expect(second.campaigns.map(({ reason }) => reason)).toEqual(["budget", "goal-met"]);
    expect([first.reason, first.metrics.defectsCaught.guard, first.metrics.total.usd]).toEqual(["budget", 1, 1]);
    expect([second.reason, second.metrics.defectsCaught.guard, second.metrics.total.usd]).toEqual(["goal-met", 0, 1]);
    expect(first.summary.next).toContain("A later campaign");
  });

  test("an attempt that a person accepts is no defect", async () => {
    using loop = new Loop({ maker: CHEAT_THEN_FIX, contract: { budget: { iterations: 1 } } });
    await loop.run();
    await loop.proofloop("accept");
    const { metrics, timeline } = await reportOf(loop);
    expect([metrics.defectsCaught.guard, timeline[1].accepted]).toEqual([0, true]);
  });

  test("a crew's costs go to their own iterations, and a conflict keeps its diff", async () => {
    const maker = `if [ $PROOFLOOP_CRITERION = total ]; then ${FIX}; ${spend({ usd: 1 })}
else echo 'total() { echo other; }' > src/total.sh; ${spend({ usd: 2 })}; fi`;
    const criteria = [criterion("total"), { id: "other", claim: "It is other.", failsIf: "It is not." }];
    using loop = new Loop({ maker, contract: { criteria, budget: { iterations: 2 } } });
    await loop.run("--parallel", "2");
    const { timeline } = await reportOf(loop);
    const [merged, conflicting] = timeline.filter(({ figures }) => figures);
    expect(merged.figures).toMatchObject({ criterion: "total", outcome: "verified", maker: { usd: 1 } });
    expect(conflicting.figures).toMatchObject({ criterion: "other", outcome: "conflict", maker: { usd: 2 } });
    expect(conflicting.steps[0].text).toContain("$2.00");
    expect(conflicting.diff.files[0].lines).toContain("+total() { echo other; }");
    expect(loop.sh(`git show ${conflicting.keptAs}:src/total.sh`)).toContain("other");
  });

  test("refuted work that was shelved names its ref", async () => {
    const maker = `if [ $PROOFLOOP_CRITERION = total ]; then ${FIX}; else echo done > other; fi`;
    const checker = `if [ $N = 1 ]; then ${verdict("escalate", [{ severity: "major", summary: "Unsure." }])}; else ${PASS}; fi`;
    const criteria = [criterion("total"), { id: "other", claim: "It is other.", failsIf: "It is not." }];
    using loop = new Loop({ maker, checker, contract: { criteria } });
    await loop.run();
    const { timeline } = await reportOf(loop);
    expect(loop.sh(`git show ${timeline[1].keptAs}:src/total.sh`)).toContain("$1 * $2");
  });

  test("no secret reaches it, though the run's are no longer set, and no holdout's output", async () => {
    const maker = `${FIX}; echo "$API_TOKEN $OWN_KEY" > leak; cat .env >> leak; echo "A_TOKEN=rotated-value" | tee prod.env > copied
sed -i.old 's/^9$/nine/' settings; rm settings.old`;
    const settings = `key = ${"x".repeat(62)}shell-secret-value\n1\n2\n3\n4\n5\n6\n7\n8\n9\n`;
    using loop = new Loop({ maker, files: { ".gitignore": ".env\n", ".env": "DB=file-secret-value\n", settings } });
    // The commit has both variables' values already, so the attempt that repeats them is not rejected.
    loop.sh("echo agent-secret-value > old; git add old; git commit -qm old");
    writeFiles(loop.box, { holdout: "#!/bin/sh\necho hidden-output | tee hidden-file; exit 1\n" });
    loop.contract({
      criteria: [criterion("total", { holdout: [`${loop.box}/holdout`] })],
      maker: { agent: "command", command: [`${loop.box}/maker`], env: { OWN_KEY: "agent-secret-value" } },
      budget: { iterations: 1 },
    });
    await loop.start(["run"], { env: { API_TOKEN: "shell-secret-value", UNUSED_PASSWORD: "hunter2" } }).done;
    expect(loop.sh("cut -d' ' -f1 .git/proofloop/loop/secret-marks | sort").split("\n")).toEqual([
      "13",
      "17",
      "18",
      "18",
    ]);
    loop.sh("rm .env");
    const { work } = await reportOf(loop);
    expect(loop.sh(`git show ${work.span.to}:leak`)).toBe(
      "shell-secret-value agent-secret-value\nDB=file-secret-value",
    );
    const [page, ...others] = await everyFormat(loop);
    expect(page).toContain("+[redacted] [redacted]\n");
    expect(page).toContain("its holdout failed");
    for (const text of [page, ...others]) expect(text).not.toMatch(/shell-sec|-secret-value|rotated-value|hidden-/);
  });

  test("large and odd changes are bounded, and what is left out is said", async () => {
    const maker = `${FIX}; seq 5000 > a-long; seq 5000 | tr -d '\\n' > a-wide; git mv old 'b new'; chmod +x b-mode
rm b-link; ln -s src b-link; printf 'x\\n' > "$(printf 'b\\tq"\\n*')"; for n in $(seq 70); do seq -f "$n %060g" 200 > many$n; done`;
    using loop = new Loop({ maker, files: { old: "the same\n", "b-link": "a file\n", "b-mode": "mode\n" } });
    await loop.run();
    const { diff } = (await reportOf(loop)).work;
    const file = (name) => diff.files.find(({ path }) => path === name);
    expect([diff.changed, diff.files.length, file("a-long").lines.length]).toEqual([77, 50, 300]);
    expect(file("b new")).toMatchObject({ renamedFrom: "old", lines: [] });
    expect(file("b-link").lines).toEqual(expect.arrayContaining(["-a file", "+src"]));
    expect(file("b-mode").lines).toEqual(["old mode 100644", "new mode 100755"]);
    expect(file('b\tq"\n*').lines).toContain("+x");
    expect(file("many1").lines[2]).toStartWith("+1 0");
    const [page] = await everyFormat(loop);
    for (const said of [
      "4,702 more lines left out",
      "characters left out]",
      "27 more files left out",
      "room for diffs is used up",
    ])
      expect(page).toContain(said);
    expect(page.length).toBeLessThan(700_000);
  });
});
