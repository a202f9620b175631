import { expect, test } from "bun:test";
import { blockedIn } from "../../src/system/sandbox/blocked.ts";
import { Project } from "../support/project.ts";

const explain = (output, rules, named = []) => blockedIn(output, "/", () => ({ rules, named, own: "/" }), "bubblewrap");

test("a new entry in the home folder is allowed by itself, and not with all of that folder", () => {
  using project = new Project({ ".cache/a": "", "data/a": "" }, { git: false });
  const home = project.dir;
  const advice = (path) =>
    explain(`open '${home}/${path}': Read-only file system`, [{ path: "/", access: "read" }], [`${home}/.cache`]);
  expect(advice(".tool/db/a")).toEndWith(`create ${home}/.tool and add it to \`workspace.writable\`.`);
  expect(advice("data/new")).toEndWith(`add ${home}/data to \`workspace.writable\`.`);
});

test("a complaint that shows no path still names the key", () => {
  const complaints = [
    "touch: cannot touch 'out': Read-only file system",
    "OperationalError: attempt to write a readonly database",
    "OperationalError: unable to open database file",
    "Permission denied",
  ];
  const named = (rules) => complaints.map((line) => !!explain(line, rules)?.includes("`workspace.writable`"));
  expect(named([])).toEqual([true, true, false, false]);
  expect(named([{ path: "/", access: "read" }]).slice(2)).toEqual([true, false]);
});
