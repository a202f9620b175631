// Campaigns that earlier releases left half done, recorded by record-unfinished.sh and finished by today's binary.
import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { ofType } from "../support/loop.ts";
import { Project, ROOT, writeFiles } from "../support/project.ts";

const FIXTURES = path.join(ROOT, "test/fixtures/unfinished");
const LEDGER = ".proofloop/loop/ledger.jsonl";
/** The links between a repository and its worktrees, and the list of guarded files. The ledger cannot be edited. */
const WITH_ABSOLUTE_PATHS = [".git/worktrees/*/gitdir", ".proofloop/**/.git", ".git/proofloop/loop/sealed/seal.json"];
const [MAKER_USD, CHECKER_USD] = [0.25, 0.03125];

/** The second half of each fix. It needs the first half, which is a new helper file and the line that loads it. */
const MAKER = `#!/bin/sh
pwd -P >> "$BOX/folders"
case $PROOFLOOP_CRITERION in
  total) echo 'total() { multiply "$@"; }' ;;
  label) echo 'label() { euros "$@"; }' ;;
esac >> "src/$PROOFLOOP_CRITERION.sh"
`;

/** Each campaign has used two iterations. `halfDone` names the criteria whose work has not landed. */
const CAMPAIGNS = [
  { name: "in-place-budget", isolation: "branch", halfDone: ["total"], outOfBudget: true },
  { name: "in-place-killed", isolation: "branch", halfDone: ["total"] },
  { name: "worktree-budget", isolation: "worktree", halfDone: ["total"], outOfBudget: true },
  { name: "worktree-killed", isolation: "worktree", halfDone: ["total"] },
  { name: "crew-killed", isolation: "branch", halfDone: ["label", "total"] },
];

function unpacked(release, name) {
  const project = new Project({}, { git: false, env: { ARCHIVE: path.join(FIXTURES, release, `${name}.tar.gz`) } });
  project.sh('tar -xzof "$ARCHIVE"');
  for (const file of globSync(WITH_ABSOLUTE_PATHS, { cwd: project.dir, dot: true }))
    project.write({ [file]: project.read(file).replaceAll(`/srv/${name}/`, `${project.dir}/`) });
  writeFiles(project.box, { maker: MAKER });
  return project;
}

async function raiseSpentBudget(project) {
  const refused = await project.proofloop("run", "--json");
  expect([refused.json.reason, ofType(refused, "call-started")]).toEqual(["budget", []]);
  project.write({ "loop-contract.md": project.read("loop-contract.md").replace("iterations: 2", "iterations: 3") });
}

describe.concurrent.each(fs.readdirSync(FIXTURES))("a campaign that %s left half done", (release) => {
  test.each(CAMPAIGNS)("$name is finished", async ({ name, isolation, halfDone, outOfBudget }) => {
    using project = unpacked(release, name);
    const [ledger, main] = [project.read(LEDGER), project.sh("git rev-parse main")];
    if (outOfBudget) await raiseSpentBudget(project);

    const result = await project.proofloop("run", "--json");
    expect([result.code, result.json?.reason], result.stderr || result.json?.detail).toEqual([0, "goal-met"]);
    expect(project.read(LEDGER)).toStartWith(ledger);
    expect((await project.proofloop("ledger", "verify")).code).toBe(0);

    // One campaign, in which the two old calls of the maker and every call of the checker are counted.
    const events = project
      .read(LEDGER)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const checkerCalls = ofType({ events }, "call-started").filter(({ role }) => role === "checker").length;
    const iterations = 2 + halfDone.length;
    expect(ofType({ events }, "campaign-started")).toHaveLength(1);
    expect((await project.proofloop("status", "--json")).json).toMatchObject({
      iterations,
      spent: { usd: iterations * MAKER_USD + checkerCalls * CHECKER_USD },
      budget: { iterations, usd: 5 },
      workspace: { isolation },
    });

    const folders = project.read("../box/folders").trim().split("\n");
    expect(folders.map((folder) => folder === project.dir)).toEqual(halfDone.map(() => isolation === "branch"));
    if (isolation === "worktree")
      expect(project.sh("git branch --show-current; git status --porcelain -- . ':!loop-contract.md'")).toBe("main");

    expect(project.sh("git rev-parse main")).toBe(main);
    project.sh('git clone -qb proofloop/loop . "$BOX/clone"; cd "$BOX/clone"; ./test/label.sh; ./test/total.sh');
  });
});
