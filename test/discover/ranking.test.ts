import { expect, test } from "bun:test";
import { commands, found, npm, workflow } from "./support.ts";

const GO = { "go.mod": "", "a_test.go": "" };

test.each([
  "jest --watchAll",
  "mocha -w",
  "vitest watch",
  "nodemon --exec mocha",
  "cross-env A=1 npx jest --watch",
  "jest && vite preview",
  "jest && npm publish",
  "jest && git push",
  "sh -c 'jest && wrangler deploy'",
  "prettier --write . && jest",
  "eslint --fix . && jest",
  "jest -u",
  "helm install a . && jest",
  'echo "Error: no test specified" && exit 1',
  "exit 0",
  'node -e "process.exit(0)"',
  "jest --version",
  "npm run test",
  "",
])("a script that is `%s` is not proposed, even if CI runs it", async (script) => {
  expect(await found({ ...npm({ test: script }), ...workflow("npm test") })).toEqual([]);
});

test.each([
  ["jest --watchAll=false", "test: npm test"],
  ["vitest", "test: npm test"],
  ["mocha server", "test: npm test"],
  ["echo start && jest", "test: npm test"],
  ["prettier --check . && jest", "all: npm test"],
  ["http-server & cypress run", "test: npm test"],
  ["node check-everything.js", "test: npm test"],
  ["eslint .", "lint: npm test"],
  ["prose-lint docs", "lint: npm test"],
  ["tsc --noEmit", "typecheck: npm test"],
  ["react-scripts test", "test: CI=true npm test"],
  ["ng test", "test: npm test -- --watch=false"],
])("a test script that is `%s` gives %s", async (script, expected) => {
  expect(await found(npm({ test: script }))).toEqual([`${expected} @ package.json:3`]);
});

test.each([
  [{ test: "npm run loop", loop: "jest --watch" }],
  [{ test: "run-s 'x:*'", "x:a": "jest --watch" }],
  [{ test: 'pnpm run "/^x:.*/"', "x:a": "jest --watch" }],
  [{ test: "jest", posttest: "npm publish" }],
  [{ test: "./go.sh" }],
])("a hazard counts through other scripts: %j", async (scripts) => {
  expect(await found({ ...npm(scripts), "go.sh": "#!/bin/sh\njest --watch\n" })).toEqual([]);
});

test("what CI and the guides agree on comes first", async () => {
  const files = { ...GO, ...npm({ test: "jest" }) };
  expect((await commands(files))[0]).toBe("npm test");
  expect((await commands({ ...files, ...workflow("go test -race ./...") }))[0]).toBe("go test ./...");
  const guides = { "AGENTS.md": "Run `yarn test`.", "README.md": "## Tests\n`npm t`" };
  expect((await commands({ ...files, ...workflow("go test ./..."), ...guides }))[0]).toBe("npm test");
});

test("many steps of one workflow are one opinion", async () => {
  const steps = Array(9).fill("npm run test:other");
  expect((await commands({ ...npm({ test: "jest", "test:other": "jest -i" }), ...workflow(...steps) }))[0]).toBe(
    "npm test",
  );
});

test("the whole suite comes before a part that CI also runs", async () => {
  const files = { ...npm({ "test:unit": "jest", "test:e2e": "playwright test" }), ...workflow("npm run test:e2e") };
  expect(await commands(files)).toEqual(["npm run test:unit", "npm run test:e2e"]);
});

test.each([
  "npm test",
  "make test",
  "cargo test",
  "pytest",
  "./test.sh",
  "ctest",
  "bats tests/",
  "shellcheck",
  "tests/data.txt",
  "cp tests/data.txt /tmp",
  "docker compose up test",
])("a guide's `%s` invents nothing where it has nothing to run", async (command) => {
  const files = {
    "CONTRIBUTING.md": `Run the tests:\n\n    ${command.replace("bats tests/", "bats spec/")}\n`,
    "tests/data.txt": "",
  };
  expect(await found(files)).toEqual([]);
});

test("a little-known runner counts where CI says that it tests", async () => {
  const files = { "tests/a.fish": "" };
  expect(await commands({ ...files, ...workflow({ name: "Test", run: "tapir tests/*.fish" }) })).toEqual([
    "tapir tests/*.fish",
  ]);
  expect(await commands({ ...files, ...workflow({ name: "Pack", run: "tapir tests/*.fish" }) })).toEqual([]);
});

test.each(["API_TOKEN=hunter2 bats t", "DB=postgres://me:hunter2@db/a bats t", "bats t $FLAGS"])(
  "`%s` is not copied from CI",
  async (command) => {
    expect(await commands({ "t/a": "", ...workflow("A=1 bats t") })).toEqual(["A=1 bats t"]);
    expect(await commands({ "t/a": "", ...workflow(command) })).toEqual([]);
  },
);

test("a task's name stays one word", async () => {
  expect(await commands(npm({ "test; touch x": "jest" }))).toEqual(["npm run 'test; touch x'"]);
});

test("tasks that call each other in a long ring come to an end", async () => {
  const ring = Array.from({ length: 500 }, (_, at) => [
    `s${at}`,
    `npm run s${(at + 1) % 500}; npm run s${(at + 2) % 500}`,
  ]);
  expect(await commands(npm({ test: "jest && npm run s0", ...Object.fromEntries(ring) }))).toEqual(["npm test"]);
});

test("a target that only links the tests is a build", async () => {
  const Makefile = "BIN = shop-test\nall: $(BIN)\n$(BIN): a.o\n\t$(LINK) -o $@ $^\ncheck: $(BIN)\n\t./$(BIN)\n";
  expect(await found({ Makefile, ...workflow("make") })).toEqual([
    "test: make check @ Makefile:5",
    "build: make all @ Makefile:2",
  ]);
});

test("CMake is never told to turn its tests off", async () => {
  const [first] = await commands({ "CMakeLists.txt": 'option(DISABLE_TESTS "" OFF)\nenable_testing()\n' });
  expect(first).toStartWith("cmake -S . -B build && ");
});

test("pytest is proposed only where the project uses it", async () => {
  expect(await commands({ "setup.py": "", "shop/a_test.py": "import unittest\n" })).toEqual([]);
  expect(await commands({ "pytest.ini": "[pytest]\npython_files = *\n", "tests/cart.py": "" })).toEqual(["pytest"]);
});

test("a test script may use nothing but the shell, but one that compares nothing is no check", async () => {
  expect(await commands({ "test.sh": '#!/bin/sh\n. ./shop.sh\n[ "$(echo 2)" = 2 ] || exit 1\n' })).toEqual([
    "./test.sh",
  ]);
  expect(await commands({ "test.sh": "#!/bin/sh\necho later\n" })).toEqual([]);
});

test.each([
  [".travis.yml", "[".repeat(100_000)],
  ["test.sh", "$(".repeat(50_000)],
  ["CONTRIBUTING.md", "> ".repeat(600)],
  ["Makefile", "#".repeat(2_000_001)],
])("%s past a limit is reported", async (file, text) => {
  expect(await found({ [file]: text })).toEqual([`unreadable: ${file}`]);
});

test("the test target is found among more targets than are read", async () => {
  const Makefile = `${Array.from({ length: 2100 }, (_, at) => `t${at}:\n`).join("")}test:\n\tbats t\n`;
  expect(await found({ Makefile })).toEqual(["test: make test @ Makefile:2101", "unreadable: Makefile"]);
});

test("for a documentation project, the build comes before a linter", async () => {
  expect(await commands({ "mkdocs.yml": "", Makefile: "lint:\n\tvale docs\n" })).toEqual(["mkdocs build", "make lint"]);
});

test.each([
  [{ Makefile: "ifeq (a,b)\ntest:\n\tjest --watch\nelse\ntest:\n\tjest\nendif\n" }, "test: make test @ Makefile:5"],
  [
    { Makefile: "include mk/*.mk\n", "mk/a.mk": "run = $(1) test\nunit:\n\t$(call run,go)\n" },
    "test: make unit @ mk/a.mk:2",
  ],
  [{ Makefile: "GO := $(shell which go)\nunit:\n\t$(GO) test\n" }, "test: make unit @ Makefile:2"],
  [{ justfile: "import 'a.just'\n", "a.just": "t := 'jest'\nall:\n  {{t}}\n" }, "test: just all @ a.just:2"],
  [{ "Taskfile.yml": "tasks: [" }, "unreadable: Taskfile.yml"],
])("a task file is read as its runner reads it: %j", async (files, expected) => {
  expect(await found(files)).toEqual([expected]);
});
