import { describe, expect, test } from "bun:test";
import path from "node:path";
import { BREAK_LABEL, criterion, FIX, Loop, PASS, spend, verdict } from "../support/loop.ts";
import { Project, writeFiles } from "../support/project.ts";

/** Every file's content, .git included. */
const everything = (project) => project.sh("find . -type f -exec cksum {} + | sort; find . | sort");
const verify = (loop, ...args) => loop.proofloop("verify", "--json", ...args);
const FAIL = verdict("fail", [{ severity: "major", summary: "overflows" }]);

describe.concurrent("verify", () => {
  test("blames the checker for its missing program, and refuses only permissions that it would inherit", async () => {
    using loop = new Loop();
    loop.sh(FIX);
    const outcome = async (agents) => {
      const settings = { criteria: [criterion("total")], maker: { agent: "command", command: ["true"] }, ...agents };
      loop.write({ "loop-contract.md": `---\n${JSON.stringify(settings)}\n---\nTotals are right.\n` });
      const { code, stderr } = await loop.proofloop("verify");
      return `${code} ${stderr}`;
    };
    const flagged = { agent: "codex", command: ["true"], args: ["--sandbox", "read-only"] };
    expect(await outcome({ checker: { agent: "command", command: ["absent"] } })).toMatch(/^2 .*The checker's program/);
    expect(await outcome({ checker: flagged })).toStartWith("12 ");
    expect(await outcome({ maker: flagged })).toMatch(/^2 .*would inherit --sandbox/);
  });

  test("judges staged, unstaged and new files, and leaves every byte as it was", async () => {
    using loop = new Loop({
      files: { ".gitignore": "*.gen\n" },
      contract: { gates: ["touch written-by-a-check"] },
      checker: `if [ $N = 1 ]; then rm src/label.sh; git commit -qam mine; git branch stray; git stash; fi; ${PASS}`,
    });
    loop.sh(`echo staged-text > a; git add a; echo forced-text > b.gen; git add -f b.gen; echo new-text > c
      echo ignored-text > d.gen; ${FIX}; mkdir "$BOX/tmp"`);
    const before = everything(loop);
    // As a commit hook would call it.
    const hook = { GIT_DIR: path.join(loop.dir, ".git"), GIT_INDEX_FILE: path.join(loop.dir, ".git/index") };
    const env = { ...hook, TMPDIR: path.join(loop.box, "tmp") };
    const { code, json } = await loop.start(["verify", "--json"], { env }).done;
    expect([code, json.verdict, json.changed, json.spent.calls, json.spent.usd]).toEqual([0, "pass", 4, 2, null]);
    expect(loop.prompt("checker", 2).match(/\w+-text|\$1 \* \$2/g)).toEqual([
      "staged-text",
      "forced-text",
      "new-text",
      "$1 * $2",
    ]);
    expect(everything(loop)).toBe(before);
    expect(loop.sh('find "$BOX/tmp" "$HOME/proofloop-folders" -mindepth 1')).toBe("");
  });

  test("counts calls and not iterations, however large the budget", async () => {
    using loop = new Loop({ contract: { budget: { iterations: 2000 } } });
    loop.sh(FIX);
    expect((await loop.proofloop("verify")).stdout).toContain("Spent: 1 call,");
  });

  test("judges a branch from where it left the default one", async () => {
    using loop = new Loop({ checker: FAIL });
    loop.sh(`git switch -qc topic; ${FIX}; git commit -qam fix; git switch -q main
      echo later-on-main > other; git add other; git commit -qm other; echo my-edit >> other`);
    const before = everything(loop);
    const { code, stdout } = await loop.proofloop("verify", "topic");
    expect([code, everything(loop)]).toEqual([1, before]);
    expect(stdout).toMatch(/1 file changed.*total: fail.*major: overflows.*Spent: 1 call,/s);
    expect(loop.prompt("checker", 1)).not.toMatch(/later-on-main|my-edit/);
    loop.sh("git checkout -q .; git switch -q topic");
    expect((await verify(loop)).json.changed).toBe(1);
    expect((await verify(loop, "--base", "topic")).json.changed).toBe(0);
  });

  test("never marks a campaign's criterion met", async () => {
    using loop = new Loop({ checker: FAIL, contract: { budget: { iterations: 1 } } });
    expect((await loop.run()).json.reason).toBe("budget");
    loop.script({ checker: PASS });
    loop.sh(FIX);
    const ledger = loop.read(".proofloop/loop/ledger.jsonl");
    expect((await verify(loop)).code).toBe(0);
    expect(loop.read(".proofloop/loop/ledger.jsonl")).toBe(ledger);
    expect((await loop.run()).json.reason).toBe("budget");
  });

  test("pays no checker for a red check, and blames only a gate that the work broke", async () => {
    using loop = new Loop({ contract: { gates: ["test -f never", "./test/label.sh"] } });
    const red = await verify(loop);
    expect([red.code, red.json.criteria[0].result, loop.calls("checker")]).toEqual([1, "red", 0]);
    loop.sh(FIX);
    expect((await verify(loop)).code).toBe(0);
    loop.sh(BREAK_LABEL);
    const broken = await verify(loop);
    expect([broken.code, ...broken.json.gates.map(({ redBefore }) => redBefore)]).toEqual([1, true, false]);
  });

  test("a person may remove a test, and the checker is told", async () => {
    const tap = (...names) =>
      `#!/bin/sh\necho TAP version 13\n${names.map((name, index) => `echo "ok ${index + 1} - ${name}"\n`).join("")}echo 1..${names.length}\n`;
    using loop = new Loop({ files: { "test/total.sh": tap("adds", "obsolete") } });
    loop.write({ "test/total.sh": tap("adds") });
    const { code, json } = await verify(loop);
    expect([code, json.remarks]).toEqual([0, [expect.stringContaining("obsolete")]]);
    expect(loop.prompt("checker", 1)).toContain(json.remarks[0]);
  });

  test("borrows dependencies where there is no set-up", async () => {
    const check = "node_modules/.bin/tool && rm -r node_modules";
    using loop = new Loop({ contract: { criteria: [criterion("total", { check, confirm: 1 })] } });
    loop.write({ "node_modules/tool/cli": "#!/bin/sh\nexec ./test/total.sh\n" });
    loop.sh(`mkdir node_modules/.bin; ln -s ../tool/cli node_modules/.bin/tool; ${FIX}`);
    const { code, json } = await verify(loop);
    expect([code, json.borrowed, json.changed, loop.exists("node_modules/.bin/tool")]).toEqual([
      0,
      ["node_modules"],
      1,
      true,
    ]);
  });

  test.each([
    ["escalates", verdict("escalate"), [], 12],
    ["gives no verdict", "echo fine", [], 12],
    ["sits in a council that outruns the budget", `${spend({ usd: 1 })}; ${PASS}`, ["--council", "all"], 10],
  ])("is undecided if the checker %s", async (_name, checker, flags, exit) => {
    using loop = new Loop({ checker: `${spend({ usd: 0.1 })}; ${checker}`, contract: { budget: { usd: 2 } } });
    loop.sh(FIX);
    const { code, json } = await verify(loop, ...flags);
    expect([code, json.verdict, loop.calls("checker") <= 2]).toEqual([exit, "undecided", true]);
  });

  test.each([
    ["no version control", "true"],
    ["no commit", "git init -q"],
  ])("takes a claim with no contract and %s", async (_name, prepare) => {
    using project = new Project({ "report.md": "Sales rose 12%.\n" }, { git: false });
    const reply = {
      type: "result",
      is_error: false,
      subtype: "success",
      total_cost_usd: 0,
      modelUsage: {},
      result: JSON.stringify({ verdict: "fail", findings: [{ severity: "major", summary: "unsourced" }] }),
    };
    writeFiles(project.box, { claude: `#!/bin/sh\ncat > "$BOX/prompt"\nprintf '%s\\n' '${JSON.stringify(reply)}'\n` });
    project.sh(prepare);
    const before = everything(project);
    const args = ["verify", "--claim", "Each figure: sourced.", "--agent", "claude-code", "--rubric", "document"];
    const { code, stdout } = await project.start(args, { env: { PATH: `${project.box}:${process.env.PATH}` } }).done;
    expect([code, stdout.includes("major: unsourced"), everything(project)]).toEqual([1, true, before]);
    expect(project.read("../box/prompt")).toMatch(/Each figure: sourced\..*\+Sales rose.*match its source/s);
  });

  test("refuses what it cannot do, before any call", async () => {
    using loop = new Loop();
    const cases = [
      [["nowhere"], 'no branch or commit "nowhere"'],
      [["--criterion", "totl"], "The criteria are: total"],
      [["--council", "mony"], "The lenses are: money"],
      [["--rubric", "docs"], "document"],
      [["--check", "true"], "--claim"],
    ] as const;
    for (const [args, said] of cases) {
      const { code, stderr } = await verify(loop, ...args);
      expect([code, stderr]).toEqual([2, expect.stringContaining(said)]);
    }
    expect((await loop.start(["verify"], { env: { PROOFLOOP_ROLE: "maker" } }).done).code).toBe(2);
    expect(loop.calls("checker")).toBe(0);
  });
});
