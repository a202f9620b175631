// Campaigns that the released binary recorded, by record.sh, opened with today's.
import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { ofType } from "../support/loop.ts";
import { Project, ROOT } from "../support/project.ts";

const FIXTURES = path.join(ROOT, "test/fixtures/released");
const LEDGER = ".proofloop/loop/ledger.jsonl";
const NAMES = fs.readdirSync(FIXTURES).filter((name) => !name.includes("."));
const recorded = (name, file) => fs.readFileSync(path.join(FIXTURES, name, file), "utf8");

/** The project as the release left it, but for its logs, and in another folder. */
function restored(name) {
  const project = new Project({}, { git: false, env: { FIXTURE: path.join(FIXTURES, name) } });
  project.sh(`git init -q; git fast-import --quiet < "$FIXTURE/repository.txt"; git checkout -qf proofloop/loop
    [ ! -e "$FIXTURE/uncommitted.diff" ] || git apply "$FIXTURE/uncommitted.diff"
    mkdir .git/proofloop; cp -R "$FIXTURE/vault" .git/proofloop/loop`);
  project.write({
    "loop-contract.md": recorded(name, "loop-contract.md"),
    ".proofloop/.gitignore": "*\n",
    [LEDGER]: recorded(name, "ledger.jsonl"),
    ".git/proofloop/loop/ledger.mirror": recorded(name, "ledger.jsonl"),
  });
  return project;
}

/** Runs the loop, which must add to the recorded campaign and meet its goal. */
async function carryOn(project, name, ...args) {
  const result = await project.proofloop(...args, "--json");
  expect([result.code, result.json.reason]).toEqual([0, "goal-met"]);
  const upsets = ["campaign-started", "contract-changed", "ledger-restored", "set-aside"];
  expect(result.events.filter(({ type }) => upsets.includes(type))).toEqual([]);
  expect(project.read(LEDGER)).toStartWith(recorded(name, "ledger.jsonl"));
  expect((await project.proofloop("ledger", "verify")).code).toBe(0);
  const roles = ofType(result, "call-started").map(({ role }) => role);
  return { roles, status: (await project.proofloop("status", "--json")).json };
}

describe.concurrent("a released ledger", () => {
  test.each(NAMES)("%s opens whole", async (name) => {
    using project = restored(name);
    const status = JSON.parse(recorded(name, "status.json"));
    const events = recorded(name, "ledger.jsonl").trim().split("\n").length;
    expect((await project.proofloop("ledger", "verify", "--json")).json).toMatchObject({ intact: true, events });
    expect((await project.proofloop("status", "--json")).json).toMatchObject(status);
    for (const view of [
      ["status"],
      ["ledger", "report"],
      ["report", "--out", "-"],
      ["report", "--format", "markdown"],
    ]) {
      const { code, stdout } = await project.proofloop(...view);
      expect([code, status.criteria.filter(({ id }) => !stdout.includes(id))]).toEqual([0, []]);
    }
    const { metrics } = (await project.proofloop("report", "--json")).json;
    expect([metrics.iterations.length, metrics.total.usd]).toEqual([status.iterations, status.spent.usd]);
    expect(project.read(LEDGER)).toBe(recorded(name, "ledger.jsonl"));
  });

  test("a parked question is answered, and the campaign's budget counts on", async () => {
    using project = restored("parked");
    project.write({ "STEERING.md": "Prices are in cents.\n" });
    expect((await project.proofloop("attempt", "1")).stdout).toContain("+exit 0");
    const { roles, status } = await carryOn(project, "parked", "answer", "label", "Use euros");
    expect(roles).toEqual(["maker", "checker", "checker"]);
    expect(status).toMatchObject({ iterations: 5, spent: { usd: 1.03125 + 0.25 + 2 * 0.03125 } });
  });

  test.each(["stopped", "accepted"])("the %s attempt is judged, and not made again", async (name) => {
    using project = restored(name);
    const { roles, status } = await carryOn(project, name, "run");
    expect([roles, status.iterations]).toEqual([["checker"], JSON.parse(recorded(name, "status.json")).iterations]);
  });

  test("a met goal's evidence still holds, so no agent is paid again", async () => {
    using project = restored("met");
    expect((await carryOn(project, "met", "run")).roles).toEqual([]);
  });

  test("a crew's finished plan passes its audit, and leaves nothing to do", async () => {
    using project = restored("crew");
    expect((await project.proofloop("audit")).code).toBe(0);
    const result = await project.proofloop("run", "--json");
    expect([result.json.reason, ofType(result, "call-started")]).toEqual(["nothing-to-do", []]);
  });
});
