import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { KeptPermissions } from "../../src/workspace/trees/kept-permissions.ts";
import { FIX, IN_PLACE, Loop, ofType, UNCONFINED } from "../support/loop.ts";
import { Project } from "../support/project.ts";

/** Only root can give a file to someone else. */
const GIVE_AWAY = process.getuid?.() === 0 ? "chown -R 4321:8765" : "true";
const firstTime = (script) => `if [ $N = 1 ]; then ${script}; fi; ${FIX}`;
const outcomes = (result) => ofType(result, "iteration-ended").map(({ outcome }) => outcome);

const permissionsIn = (project, names) =>
  names.map((name) => {
    const { mode, uid, gid } = fs.statSync(path.resolve(project.dir, name));
    return `${name} ${(mode & 0o777).toString(8)} ${uid}:${gid}`;
  });

const FILES = { "conf/db.ini": "pin=4711\n", "conf/run.sh": "#!/bin/sh\n", "conf/plain": "text\n" };
const WATCHED = ["conf", ...Object.keys(FILES)];
const LOCK_DOWN = `chmod 750 conf conf/run.sh; chmod 600 conf/db.ini; ${GIVE_AWAY} conf`;

describe.concurrent.each([
  ["tracked", { files: FILES }],
  ["ignored", { files: { ...FILES, ".gitignore": "conf/\n" } }],
  ["without git", { files: FILES, git: false }],
])("a protected file, %s, keeps its mode and owner", (_kind, place) => {
  test.each([
    ["edited", "for file in conf/*; do echo more >> $file; done"],
    ["replaced", "for file in conf/*; do rm $file; echo other > $file; done"],
    ["deleted with its folder", "rm -r conf"],
  ])("when it was %s", async (_how, script) => {
    const contract = { workspace: { ...IN_PLACE.workspace, protect: ["conf/**"] } };
    using loop = new Loop({ ...place, contract, maker: firstTime(script) });
    loop.sh(LOCK_DOWN);
    const before = permissionsIn(loop, WATCHED);
    expect([outcomes(await loop.run()), loop.read("conf/db.ini")]).toEqual([["violation", "verified"], "pin=4711\n"]);
    expect(permissionsIn(loop, WATCHED)).toEqual(before);
  });
});

test.concurrent("ignored files that a maker cleans away come back with their modes and owners", async () => {
  const files = { ...FILES, ".gitignore": "conf/\nopen/\n", "open/deep/file": "text\n" };
  using loop = new Loop({ files, contract: IN_PLACE, maker: `git clean -qfdx -e .proofloop; ${FIX}` });
  loop.sh(LOCK_DOWN);
  const names = [...WATCHED, "open", "open/deep", "open/deep/file"];
  const before = permissionsIn(loop, names);
  expect([(await loop.run()).json.reason, permissionsIn(loop, names)]).toEqual(["goal-met", before]);
});

test.concurrent("a contract that a maker deletes comes back private", async () => {
  using loop = new Loop({ contract: IN_PLACE, maker: firstTime("rm loop-contract.md") });
  loop.sh(`chmod 600 loop-contract.md; ${GIVE_AWAY} loop-contract.md`);
  const before = permissionsIn(loop, ["loop-contract.md"]);
  expect([outcomes(await loop.run()), permissionsIn(loop, ["loop-contract.md"])]).toEqual([
    ["violation", "verified"],
    before,
  ]);
});

test.concurrent.each([true, false])("only the user can enter the loop's own folders (git: %p)", async (git) => {
  using loop = new Loop({
    git,
    maker: `[ -d .git ] || rm -r .proofloop; ${FIX}`,
    contract: { budget: { iterations: 1 }, ...UNCONFINED },
  });
  loop.sh("mkdir -p .proofloop/loop");
  await loop.run();
  const vault = loop.sh(`dirname "$(find .git "$HOME" -type d -name sealed 2>/dev/null)"`);
  expect([".proofloop/loop", vault].map((name) => fs.statSync(path.resolve(loop.dir, name)).mode & 0o777)).toEqual([
    0o700, 0o700,
  ]);
});

test("nobody else can read a file between its writing and its chmod", () => {
  using project = new Project({ "db.ini": "pin=4711\n" }, { git: false });
  project.sh("chmod 640 db.ini");
  const kept = new KeptPermissions(project.dir, project.box);
  kept.note(["db.ini"]);
  project.sh("rm db.ini");
  const mode = () => fs.statSync(path.join(project.dir, "db.ini")).mode & 0o777;
  let meanwhile = 0;
  new KeptPermissions(project.dir, project.box).rewrite(["db.ini"], () => {
    project.sh("echo pin=4711 > db.ini");
    meanwhile = mode();
  });
  expect([meanwhile, mode()]).toEqual([0o600, 0o640]);
});
