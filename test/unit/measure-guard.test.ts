import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { parse } from "unbash";
import { inputsAmong } from "../../src/guard/measure-inputs.ts";
import { FAILURES_FILE, failuresIn, hiddenCrash, watched } from "../../src/measure/watch.ts";

describe("a measure's inputs are told from what it measures", () => {
  /** Supposes that every file has changed. */
  function inputs(commands, files, keys = {}) {
    const paths = Object.keys(files);
    const scripts = paths.filter((path) => /^run\b/.test(path));
    return inputsAmong(
      paths.filter((path) => !scripts.includes(path)),
      { aim: { better: "lower" }, ...keys },
      {
        commands,
        scripts,
        paths: () => paths,
        read: (wanted) => wanted.map((path) => ({ path, text: files[path] })),
        holding: (word) => paths.filter((path) => files[path].toLowerCase().includes(word.toLowerCase())),
      },
    );
  }
  const empty = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));

  test("helpers, their helpers and their data", () => {
    const files = {
      "run.js": `import "./src/parse.js"; import "./gen.js"; import "./lib/helper.js"; import "./shared.js"; import "./test/make.js";
read("long.md", "src/table.json", "src/sample.txt", \`corpus/\${name}\`)`,
      "gen.js": 'import "./sizes"; read("n.txt")',
      "src/parse.js": 'import "../shared.js"',
      ...empty("sizes.js n.txt lib/helper.js test/make.js long.md src/sample.txt corpus/a/b.txt benches/a.rs"),
      ...empty("shared.js other.js other.csv src/table.json src/workbench.js test/parse.test.js"),
    };
    expect(inputs("node run.js", files).join(" ")).toBe(
      "gen.js sizes.js n.txt lib/helper.js test/make.js long.md src/sample.txt corpus/a/b.txt benches/a.rs",
    );
  });

  test("what the measure alone uses is the product if it runs nothing else", () => {
    const files = { "run.sh": "python3 scripts/report.py; wc -c page.html", ...empty("scripts/report.py page.html") };
    expect(inputs("./run.sh", files)).toEqual([]);
    expect(inputs("./run", { run: ". ./sizes.sh; cat src/cost", "sizes.sh": "" })).toEqual(["sizes.sh"]);
    expect(inputs("cat table.json | gzip | wc -c", empty("table.json"))).toEqual([]);
    expect(inputs("cat table.json | ./app", empty("table.json"))).toEqual(["table.json"]);
    expect(inputs("./app corpus/", empty("corpus/a.txt"))).toEqual(["corpus/a.txt"]);
  });

  test("a script that the measure starts to look at the source", () => {
    const files = Object.fromEntries(["size.js", "build.js", "other.js"].map((name) => [name, 'read("src/a.js")']));
    const command = "node build.js && node size.js test/n.txt | tail -1";
    expect(inputs(command, { ...files, "test/n.txt": "" })).toEqual(["size.js", "test/n.txt"]);
    expect(inputs("node size.js other.js", files, { count: "error" })).toEqual(["size.js"]);
    expect(inputs("package.json size: node size.js -a", { ...files, "package.json": "size.js" })).toEqual(["size.js"]);
    expect(inputs("node size.js", files, { figure: "time" })).toEqual([]);
  });

  test("the tests beside a benchmark, unless the figure is about tests", () => {
    const files = {
      "a_test.go": 'func BenchmarkA() { open("in.txt") }',
      ...empty("b_test.go in.txt a.go c/c_test.go"),
    };
    expect(inputs("go test -bench .", files)).toEqual(["a_test.go", "b_test.go", "in.txt"]);
    expect(inputs("go test -cover", files)).toEqual(["in.txt"]);
  });

  test("a linter's own settings, and not what it examines", () => {
    const count = { count: "error" };
    const files = {
      run: "grep -f words.txt src/* a.js README.md",
      "eslint.config.js": 'import "./banned.js"',
      "tsconfig.json": '{"extends": "./base.json"}',
      ...empty("words.txt banned.js base.json src/.lintignore style.conf a.js README.md src/old.txt bench/a.js"),
    };
    expect(inputs("./run", files, count).join(" ")).toBe("words.txt banned.js base.json src/.lintignore style.conf");
    expect(inputs("validate records.json", empty("records.json"), count)).toEqual([]);
  });
});

describe("a crash that a measure hides", () => {
  function watch(text) {
    const script = watched(text, parse(text)) ?? text;
    const env = { PATH: process.env.PATH, [FAILURES_FILE]: "/dev/stderr" };
    const run = (shell) =>
      spawnSync("sh", ["-c", `(${shell}\n) 2>&1 >/dev/null | cat`], { env, encoding: "utf8" }).stdout;
    return [...failuresIn(run(script)).values()];
  }

  test.skipIf(process.platform === "win32").each([
    ["sh -c 'exit 3' | tail -1", [3]],
    ["A=1 sh -c 'exit $A' || true", [1]],
    [`echo "took $(sh -c 'exit 3')"`, [3]],
    [`n=$((1 + $(sh -c 'echo 1; exit 3')))`, [3]],
    ["n=`sh -c 'exit 3'`; echo", [3]],
    ["#!/bin/sh\n# é\nfor i in 1 2; do sh <<END\nexit 4\nEND\ndone; echo", [4]],
    ["echo a | xargs -I{} grep -q b /dev/null | wc -l", []],
    ["sh -c yes | head -1", []],
    ["sh -c 'exit 3' & wait", []],
  ])("%j", (text, codes) => expect(watch(text)).toEqual(codes));

  test.each([
    ["a new failure", {}, 5, 1, 0, false, true],
    ["a linter that still finds errors", {}, 5, 1, 1, true, false],
    ["a linter that crashes", {}, 5, 2, 1, false, true],
    ["a search that finds nothing", {}, 0, 1, 0, false, false],
    ["nothing counted, and an error message", {}, 0, 1, 1, true, true],
    ["a linter at the baseline", {}, 5, 2, undefined, true, false],
    ["a missing program at the baseline", {}, 5, 127, undefined, true, true],
    ["a timed program at the baseline", { figure: "time" }, 5, 1, undefined, false, true],
  ])("%s", (_, measure, value, code, before, complained, isCrash) => {
    const other = before === undefined ? undefined : failuresIn(`${before} lint .`);
    const own = { failures: failuresIn(`${code} lint .`), complained };
    expect(hiddenCrash(measure, value, own, other) !== undefined).toBe(isCrash);
  });
});
