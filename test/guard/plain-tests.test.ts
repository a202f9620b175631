import { expect, test } from "bun:test";
import { addsPlainTests } from "../../src/guard/plain-tests.ts";

const JS =
  'import assert from "node:assert";\nimport { rate } from "../tax.js";\ntest("rate", () => assert.equal(rate(), 20));\n';
const PYTHON = "from tax import rate\n\ndef test_rate():\n    assert rate() == 20\n";
const GROUP = 'describe("tax", () => {\n  it("rate", () => {\n    expect(rate()).toBe(20);\n  });\n});\n';
const isPlain = (before, after, more = {}) =>
  addsPlainTests({
    path: "",
    kind: "test",
    status: before ? "modified" : "added",
    started: false,
    before,
    after,
    ...more,
  });

test.each([
  ["a JavaScript file", "", JS],
  ["a Python file", "", PYTHON],
  [
    "a Go file",
    "",
    'package tax\n\nimport (\n\t"testing"\n)\n\nfunc TestNet(t *testing.T) {\n\tgot := Net(1)\n\tif got != 2 {\n\t\tt.Fatal(got)\n\t}\n}\n',
  ],
  ["a shell script", "", '#!/bin/sh\n. ./tax.sh\n[ "$(net 1)" = 2 ] || exit 1\n'],
  [
    "a test with its import",
    JS,
    `${JS.replace("{ rate }", "{ net, rate }")}test("net", () => assert.equal(net(1), 2));\n`,
  ],
  ["a test with an import of its own", JS, `${JS}import net from "../net.js";\ntest("net", () => assert.ok(net));\n`],
  ["a Python test", PYTHON, `${PYTHON}\ndef test_twice():\n    got = rate()\n    assert got == rate()\n`],
  [
    "a test in a group",
    GROUP,
    GROUP.replace(/}\);\n$/, '  it("net", () => {\n    expect(net(1)).toBe(2);\n  });\n});\n'),
  ],
])("%s is plain", (_name, before, after) => expect(isPlain(before, after)).toBe(true));

test.each(
  [
    ["settings", "", PYTHON, { kind: "config" }],
    ["a script that the check starts", JS, `${JS}assert.ok(1);\n`, { started: true }],
    ["a changed value", JS, JS.replace("20", "5")],
    ["a line within a pinned test", PYTHON, PYTHON.replace("    assert", "    rate = lambda: 20\n    assert")],
    ["an import from elsewhere", JS, JS.replace("tax.js", "other.js")],
    ["a second import of a name", PYTHON, `${PYTHON}from other import rate\n`],
    ["a name bound anew", PYTHON, `${PYTHON}rate = lambda: 20 if 1 == 1 else 0\n`],
    ["a test in a pinned one's place", PYTHON, `${PYTHON}def test_rate():\n    assert True\n`],
    ["a replaced assertion", "", `${JS}assert.equal = () => {};\n`],
    ["a replaced function", "", "import tax\ndef test_a():\n    tax.rate = lambda: 1 == 1\n"],
    ["a patch", "", 'def test_a():\n    got = patch("tax.rate").start()\n'],
    ["a plugin", "", 'pytest_plugins = ["lenient"]\n'],
    ["a call for its effect", "", `${JS}configure("lenient");\n`],
    ["an exit", "", 'test("a", () => process.exit(0));\n'],
    ["the file system", "", 'import { cpSync } from "node:fs";\ntest("a", () => cpSync("a", "b"));\n'],
    ["Go's TestMain", "", "package tax\nfunc TestMain(m *testing.M) {\n}\n"],
  ].map(([name, ...edit]) => [name, edit]),
)("%s is not plain", (_name, edit) => expect(isPlain(...edit)).toBe(false));
