import { expect, test } from "bun:test";
import { Project } from "../support/project.ts";

test("discover cites a package.json script, however the file was saved", async () => {
  using project = new Project({
    "bun.lock": "",
    "package.json": '\uFEFF{\r\n"scripts": {\r\n"test": "vitest run"\r\n}}',
  });
  const { checks } = (await project.proofloop("discover", "--json")).json;
  expect(checks).toMatchObject([{ command: "bun run test", kind: "test", source: { file: "package.json", line: 3 } }]);
});

test("discover reports a file that it cannot read", async () => {
  using project = new Project({ "package.json": "{" });
  expect((await project.proofloop("discover", "--json")).json).toMatchObject({
    checks: [],
    unreadable: [{ file: "package.json" }],
  });
});

test("a broken file hides no other check, and is reported once", async () => {
  using project = new Project({ "package.json": "{", ".travis.yml": "a: [", "go.mod": "", "README.md": "a\0b" });
  project.sh("ln -s nowhere Makefile; mkfifo justfile");
  const { checks, unreadable } = (await project.proofloop("discover", "--json")).json;
  expect(checks.map(({ command }) => command)).toEqual(["go vet ./..."]);
  expect(unreadable.map(({ file }) => file).sort()).toEqual([
    ".travis.yml",
    "Makefile",
    "README.md",
    "justfile",
    "package.json",
  ]);
});

test("a check whose tool is missing is listed and marked, and nothing is run", async () => {
  using project = new Project({
    ".travis.yml": "script: no-such-runner test",
    "test.sh": '#!/bin/sh\ntouch "$BOX/ran"\nbats t\n',
    Makefile: "X := $(shell touch $(BOX)/ran)\n",
  });
  expect((await project.proofloop("discover", "--json")).json.checks).toMatchObject([
    { command: "no-such-runner test", installed: false },
    { command: "./test.sh", installed: true },
  ]);
  expect((await project.proofloop("discover")).stdout).toMatch(
    /no-such-runner test +\.travis\.yml:1 +\(its tool is not/,
  );
  expect(project.exists("../box/ran")).toBe(false);
});

test("with no tests at the root, those of its parts are proposed, but not an example's", async () => {
  const manifest = '{"scripts": {"test": "jest"}}';
  using project = new Project({
    "web/package.json": manifest,
    "examples/package.json": manifest,
    "services/api/go.mod": "",
    "services/api/a_test.go": "",
  });
  expect((await project.proofloop("discover", "--json")).json.checks).toMatchObject([
    { command: "cd web && npm test", source: { file: "web/package.json" } },
    { command: "cd services/api && go test ./...", source: { file: "services/api/go.mod" } },
  ]);
});

test("a test script that only compares is a test", async () => {
  using project = new Project({
    "package.json": '{"scripts": {"test": "sh test/total.sh", "lint": "eslint ."}}',
    "test/total.sh": '[ "$(cat total)" = 750 ] || exit 1\n',
  });
  expect((await project.proofloop("discover", "--json")).json.checks[0]).toMatchObject({
    command: "npm test",
    kind: "test",
  });
});
