import { expect, test } from "bun:test";
import { cargo } from "../../plugins/detectors/cargo.ts";
import { make } from "../../plugins/detectors/task-runners.ts";
import { Folder } from "../../src/discover/folder.ts";
import { filesMatching } from "../../src/discover/glob.ts";
import { runDetector } from "../../src/discover/project.ts";
import { Project } from "../support/project.ts";

const acme = (detect) => ({ name: "acme", files: ["ACME"], detect });

test.each([
  [() => Promise.reject(new Error("boom")), "The detector acme failed: boom"],
  [() => ({ checks: [{ command: "a", kind: "smoke", source: { file: "ACME" } }] }), "checks.0.kind"],
  [() => undefined, "its result is invalid"],
])("a faulty detector is named (%#)", async (detect, problem) => {
  using project = new Project({ ACME: "" }, { git: false });
  expect(await runDetector(acme(detect), project.dir)).toMatchObject({
    checks: [],
    unreadable: [{ file: "ACME", detector: "acme", problem: expect.stringContaining(problem) }],
  });
});

test("a detector cannot ask for a file outside the project", async () => {
  using project = new Project({ ACME: "", "../box/other": "text" }, { git: false });
  const { unreadable } = await runDetector(
    acme((view) => view.text("../box/other")),
    project.dir,
  );
  expect(unreadable).toEqual([{ file: "../box/other", problem: "It is outside the project." }]);
});

test("globs match nearest first, and leave out dependencies and loops", () => {
  using project = new Project(
    { "a/b/x.go": "", "z/x.go": "", "x.go": "", "node_modules/x.go": "", "y.rs": "" },
    { git: false },
  );
  project.sh("ln -s .. a/up");
  const matching = (...globs) => [...filesMatching(new Folder(project.dir), globs)];
  expect(matching("**/*.go")).toEqual(["x.go", "z/x.go", "a/b/x.go"]);
  expect(matching("{a/b/,}*.{rs,go}", "!x.go")).toEqual(["a/b/x.go", "y.rs"]);
});

test.each(["**/*.go", "*/*/*.go"])("%s reads a bounded number of folders", (glob) => {
  using project = new Project({}, { git: false });
  project.sh("mkdir -p $(for a in $(seq 40); do for b in $(seq 40); do echo $a/$b; done; done)");
  const read = new Set();
  const folder = new Folder(project.dir);
  const list = folder.list.bind(folder);
  folder.list = (path) => read.add(path) && list(path);
  expect([...filesMatching(folder, [glob])]).toEqual([]);
  expect(read.size).toBeWithin(100, 900);
});

test("broken TOML is reported with its line", async () => {
  using project = new Project({ "Cargo.toml": "[package]\nname = cart\n" }, { git: false });
  expect((await runDetector(cargo, project.dir)).unreadable).toEqual([
    { file: "Cargo.toml", problem: "Not TOML: invalid value at line 2." },
  ]);
});

test.if(process.platform === "linux")("of two makefiles, the one that make reads counts", async () => {
  using project = new Project({ Makefile: "unread:\n", makefile: "read:\n" }, { git: false });
  expect((await runDetector(make, project.dir)).tasks.map(({ name }) => name)).toEqual(["read"]);
});
