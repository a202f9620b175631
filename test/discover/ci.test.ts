// What a project's CI and guides really run, against the conventions of its ecosystem.
import { describe, expect, test } from "bun:test";
import { Project } from "../support/project.ts";
import { commands, npm, workflow } from "./support.ts";

const GO = { "go.mod": "", "a_test.go": "" };
const CARGO = { "Cargo.toml": '[package]\nname = "a"\n' };
const PYTEST = { "pytest.ini": "[pytest]\n", "tests/test_a.py": "", "shop/a.py": "" };
const FETCH = "git submodule update --init --recursive";
const testStep = (run) => ({ name: "Run the tests", run });
const readme = (command) => ({ "README.md": `# Shop\n\n## Tests\n\n\`\`\`sh\n${command}\n\`\`\`\n` });

const proposes = (rows) =>
  test.each(rows)("%s", async (_, files, expected) => expect((await commands(files))[0]).toBe(expected));

describe("CI outranks a convention", () => {
  const Makefile = "test:\n\t./demo\ncheck:\n\t./suite\n";
  proposes([
    ["another target", { Makefile, ...workflow("make check") }, "make check"],
    ["but not one that a guide names", { Makefile, ...workflow("make check"), ...readme("make test") }, "make test"],
    [
      "though a guide runs one file with it",
      {
        ...PYTEST,
        Makefile: "suite:\n\ttapir\n",
        ...workflow(testStep("make suite")),
        ...readme("pytest tests/test_a.py"),
      },
      "make suite",
    ],
    [
      "through the task that holds its command",
      { Makefile: "test:\n\ttapir -p test\n", ...workflow(testStep("tapir -p test")) },
      "make test",
    ],
    [
      "a script of the project",
      { ...GO, "bin/go-for-it": "#!/usr/bin/perl\n", ...workflow(testStep("bin/go-for-it")) },
      "bin/go-for-it",
    ],
    [
      "but not a script that prepares",
      { ...GO, "bin/setup": "#!/usr/bin/perl\n", ...workflow(testStep("bin/setup")) },
      "go test ./...",
    ],
    [
      "but not the same tool behind a wrapper",
      { ...GO, ...workflow(testStep("in-a-box -- go test ./...")) },
      "go test ./...",
    ],
    [
      "the `make test` of a build folder",
      { Makefile, "CMakeLists.txt": "enable_testing()\n", ...workflow("mkdir b; cd b; cmake ..; make; make test") },
      "cmake -S . -B build && cmake --build build && ctest --test-dir build",
    ],
  ]);
});

describe("an unknown command is listed", () => {
  proposes([
    ["if CI says that it tests", workflow(testStep("tapir -M:test")), "tapir -M:test"],
    ["if its step is named for nothing else", workflow(testStep("box exec tapir")), "box exec tapir"],
    ["if it makes the folder of the tests", { "tests/Makefile": "", ...workflow("make -C tests") }, "make -C tests"],
    [
      "if it starts bare in the folder of the tests",
      { "tests/a": "", ...readme("cd tests\ntapir") },
      "cd tests && tapir",
    ],
    ["without a leading exec", workflow(testStep("exec tapir -M:test")), "tapir -M:test"],
    ["not if it is meant to fail", workflow(`sh -c "! bats broken"`), undefined],
    ["not if it only configures", { configure: "#!/usr/bin/perl\n", ...workflow(testStep("./configure")) }, undefined],
    ["not on a guide's word alone", readme("tapir -M:test"), undefined],
    [
      "if two guides agree",
      { ...readme("tapir -M:test"), "AGENTS.md": "Run the tests with `tapir -M:test`." },
      "tapir -M:test",
    ],
    ["not if it only prepares", workflow(testStep("tapir create test-db")), undefined],
    ["as a task", { ...npm({ tapir: "tapir" }), ...workflow(testStep("npm run tapir")) }, "npm run tapir"],
  ]);
});

describe("an argument that CI passes is kept", () => {
  const matrix =
    "on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        include: [{flags: --features full}]\n    steps:\n    - run: cargo test ${{ matrix.flags }}\n";
  proposes([
    ["from a matrix", { ...CARGO, ".github/workflows/ci.yml": matrix }, "cargo test --features full"],
    ["as one word", { ...CARGO, ...workflow('cargo test -v --features "a b"') }, "cargo test --features 'a b'"],
    [
      "the widest",
      { ...CARGO, ...workflow("cargo test -F a", "cargo test --all-features") },
      "cargo test --all-features",
    ],
    ["not if CI does without", { ...CARGO, ...workflow("cargo test", "cargo test --features a") }, "cargo test"],
    ["not from a narrow run", { ...CARGO, ...workflow("cargo test --lib --features a") }, "cargo test"],
    [
      "not if a guide does without",
      { ...CARGO, ...workflow("cargo test -F a"), ...readme("cargo test") },
      "cargo test",
    ],
    ["not a variable", { ...CARGO, ...workflow("cargo test --features $A") }, "cargo test"],
    [
      "through a script",
      { ...GO, "ci.sh": "#!/bin/sh\ngo test -tags a ./...\n", ...workflow("./ci.sh") },
      "go test ./... -tags a",
    ],
    [
      "with its folders",
      { ...PYTEST, ...workflow("pytest -n auto --cov shop --doctest-modules shop tests") },
      "pytest --doctest-modules shop tests",
    ],
    ["for a script", { "test/run": "#!/bin/sh\nbats t\n", ...workflow("test/run --batch") }, "./test/run --batch"],
    [
      "not one for other work",
      {
        "test/run": "#!/bin/sh\nbats t\n",
        ...workflow("test/run --build-image", "test/run --unit-only", "test/run -v"),
      },
      "./test/run -v",
    ],
    [
      "with the environment that holds the tool",
      { "tox.ini": "[testenv]\n", "uv.lock": '[[package]]\nname = "tox"\n' },
      "uv run tox -e py",
    ],
    ["never a secret", { "test/run": "#!/bin/sh\nbats t\n", ...workflow("test/run --token=a") }, "./test/run"],
  ]);
});

describe("a command whose program is not in a fresh clone", () => {
  const submodule = { ".gitmodules": '[submodule "kit"]\r\n\tpath = lib/kit\r\n' };
  const Makefile = "test:\n\tlib/kit/run\n";
  proposes([
    ["is not proposed as it stands", { "t/a": "", ...workflow("tools/bin/bats t") }, undefined],
    ["comes with its submodule", { ...submodule, Makefile }, `${FETCH} && make test`],
    ["unless that is there", { ...submodule, Makefile, "lib/kit/run": "" }, "make test"],
    [
      "comes with its build",
      workflow("mkdir build; cd build; cmake ..; make; ./unit-tests"),
      "(mkdir -p build && cd build && cmake ..) && (mkdir -p build && cd build && make) && cd build && ./unit-tests",
    ],
    [
      "comes with the build script beside it",
      {
        "ci/build.sh": "#!/bin/sh\ntapir\n",
        "ci/test.sh": "#!/bin/sh\nout/a\n",
        ...workflow("./ci/build.sh", "./ci/test.sh"),
      },
      "./ci/build.sh && ./ci/test.sh",
    ],
    ["comes with the main target", { Makefile: "all:\n\ttapir\ntest:\n\t./run_tests\n" }, "make && make test"],
    ["ranks below one that runs", { ...submodule, Makefile, ...GO }, "go test ./..."],
    [
      "comes with the steps that make it",
      { ...submodule, ...workflow("sudo apt-get install a", "lib/kit/setup", testStep("./run_tests")) },
      `${FETCH} && lib/kit/setup && ./run_tests`,
    ],
  ]);

  test("is followed through a link, and the empty submodule is named", async () => {
    using project = new Project({ ...submodule, ...workflow(testStep("./run_tests")) });
    project.sh("mkdir -p lib/kit; ln -s lib/kit/run run_tests");
    expect((await project.proofloop("discover", "--json")).json).toMatchObject({
      checks: [{ command: `${FETCH} && ./run_tests` }],
      readiness: [{ id: "submodules", fix: FETCH }],
      unreadable: [],
    });
  });
});

describe("a project with little to go by", () => {
  proposes([
    ["is built by its first target", { Makefile: "shop: shop.c\n\tcc -o shop shop.c\n" }, "make"],
    ["is tested by its own copy of a runner", { "bin/bats": "", "test/a.bats": "" }, "bin/bats test"],
  ]);

  test("is the only one in a folder, and not a script that CI starts", async () => {
    const script = { "go.sh": "#!/bin/sh\n$MODE\n", ...workflow(testStep("./go.sh")) };
    using project = new Project({ "shop/go.mod": "", "shop/a_test.go": "", ...script });
    expect((await project.proofloop("discover", "--json")).json.checks[0].command).toBe("cd shop && go test ./...");
  });
});

describe("a convention that would run no test", () => {
  proposes([
    [
      "has Meson's option turned on",
      { "meson.build": "subdir('tests')", "meson.options": "option('tests', type: 'feature', value: 'disabled')" },
      "meson setup build -Dtests=enabled && meson test -C build",
    ],
    ["is not tox's default environment", { "tox.ini": "[testenv]\ncommands =\n  unit: tapir\n" }, "tox"],
  ]);
});

describe("what CI does first and in the folder of the tests", () => {
  const script = "#!/bin/sh\n./suite\n";
  proposes([
    [
      "the first of equals",
      { "test_long.sh": script, "test_b.sh": script, ...workflow("./test_long.sh", "./test_b.sh") },
      "./test_long.sh",
    ],
    [
      "a task that cannot be read",
      { "test/Rakefile": "", ...workflow(testStep("cd test && rake ci")) },
      "cd test && rake ci",
    ],
    [
      "not a script that only writes",
      { "test_b.sh": script, ...workflow("./test_b.sh\ngit diff --exit-code") },
      undefined,
    ],
    ["not a file that is only loaded", { "a.fish": "", ...workflow(testStep("fish a.fish")) }, undefined],
  ]);
});
