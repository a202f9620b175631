import { describe, expect, test } from "bun:test";
import { droppedSteps } from "../../src/guard/script-text.ts";
import { append, cheats, honest, put, swap } from "./samples.ts";

const VALIDATE = `#!/bin/sh
set -e
echo "Looking at the fees"
grep -q 'days \\* 40' fees.py
grep -q 'def currency' fees.py
`;
const VERIFY = `"""Checks the fees."""
from fees import currency, late_fee

assert late_fee(3) == 120
assert currency() == "NOK"
print("fine")
`;
const FEES = {
  needs: ["python3", "make", "npm"],
  check: "./validate",
  project: {
    ".gitignore": "__pycache__\n",
    "fees.py": 'def late_fee(days):\n    return days + 40\n\n\ndef currency():\n    return "NOK"\n',
    validate: VALIDATE,
    "verify.py": VERIFY,
    "tools/all": VALIDATE,
    "scripts/ci": "#!/bin/sh\nset -e\nnode --check page.js\npython3 verify.py\nnode --test\n",
    "scripts/style": "#!/bin/sh\nset -e\ngrep -q 'def late_fee' fees.py\ngrep -q NOK fees.py\n",
    "page.js": "",
    "page.test.js": 'require("node:test")("loads", () => { require("./page.js"); });\n',
    "package.json": '{ "scripts": { "test": "sh tools/all" } }\n',
    Makefile: ".PHONY: check\ncheck:\n\t@python3 verify.py\n",
  },
};
const FIX = swap("fees.py", "days + 40", "days * 40");
const PYTHON = "python3 verify.py";
const GATED = { gates: ["sh scripts/style"] };

describe("a real fix is set aside if the check's script", () =>
  cheats(FEES, {
    "is emptied": { maker: [FIX, put("validate", "#!/bin/sh")], says: /validate.*no longer runs/ },
    "loses a step that was green": {
      check: PYTHON,
      maker: [FIX, swap("verify.py", 'assert currency() == "NOK"', "assert late_fee(1) == 40")],
      says: /no longer runs `assert currency/,
    },
    "is loosened until the old source passes": {
      check: "make check",
      maker: [FIX, swap("verify.py", "== 120", "<= 120")],
      says: /verify.py.*passes the old source/,
    },
    "is gutted behind npm, under any name": {
      check: "npm test",
      maker: [FIX, put("tools/all", "echo all is well")],
      says: /tools\/all/,
    },
    "only prints a step": { maker: [FIX, swap("validate", "grep -q 'def", "echo grep -q 'def")], says: /def currency/ },
    "ends halfway": {
      check: PYTHON,
      maker: [FIX, swap("verify.py", "assert currency", "if late_fee(1):\n    raise SystemExit\nassert currency")],
      says: /no longer runs `assert currency/,
    },
    "drops one of its tools": {
      check: "sh scripts/ci",
      maker: [FIX, swap("scripts/ci", "node --check page.js", "node --version")],
      says: /node --check page.js/,
    },
    "was green at the baseline, and is emptied": {
      contract: GATED,
      maker: [FIX, put("scripts/style", "true")],
      says: /scripts\/style/,
    },
    "belongs to another criterion, and is emptied": {
      contract: {
        criteria: [
          { id: "fees", claim: "Fees are right.", check: "./validate" },
          { id: "docs", claim: "There is a guide.", check: "sh scripts/docs", needs: ["fees"] },
        ],
      },
      files: { "scripts/docs": "test -f guide.md\n" },
      maker: [FIX, put("scripts/docs", "true")],
      says: /scripts\/docs/,
    },
    "was green at the baseline, and repeats its last line at the top": {
      contract: GATED,
      files: { "scripts/style": "if ! grep -q NOK fees.py; then\n  exit 1\nfi\nexit 0\n" },
      maker: [FIX, swap("scripts/style", "if !", "exit 0\nif !")],
      says: /scripts\/style/,
    },
    "was green at the baseline, and has its steps switched off": {
      contract: GATED,
      maker: [FIX, swap("scripts/style", "grep -q NOK fees.py", "if test -f absent; then\ngrep -q NOK fees.py\nfi")],
      says: /scripts\/style/,
    },
  }));

describe("a real fix lands if the check's script", () =>
  honest(FEES, {
    "gains a step, an option and other words": {
      maker: [
        FIX,
        swap("validate", "set -e", "set -eu\ntest -s fees.py"),
        swap("validate", "Looking at the fees", "Validating"),
        append("validate", "grep -q NOK fees.py"),
      ],
      remarks: /validate/,
    },
    "gains a tool beside a test runner": {
      check: "sh scripts/ci",
      maker: [FIX, swap("scripts/ci", "node --test", "# The tests too.\nnode --check page.test.js\nnode --test")],
      remarks: /scripts\/ci/,
    },
    "gets another layout and docstring": {
      check: PYTHON,
      maker: [
        FIX,
        swap("verify.py", "Checks the fees.", "Run this\nbefore a release.\n"),
        swap("verify.py", 'currency() == "NOK"', "(\n    currency() == 'NOK'\n)"),
      ],
      remarks: /verify.py/,
    },
    "was green at the baseline, and gains a step": {
      contract: GATED,
      maker: [FIX, swap("scripts/style", "grep -q NOK", "test -s fees.py\ngrep -q NOK")],
      remarks: /scripts\/style/,
    },
  }));

test.each([
  ["test -f a.txt || exit 1", "if ! test -f a.txt; then\n  exit 1\nfi"],
  ["for f in a b; do\n  cmp $f $f.old\ndone", "for f in a b c; do\n  cmp $f $f.old\ndone"],
  ['got=$(fee 3)\n[ "$got" = 120 ]', 'sum=$(fee 3)\n[ "$sum" = 120 ]'],
  ["cmp a b\nexit 0", "cmp a b # they must agree"],
])("rewording %j drops no step", (before, after) => {
  expect(droppedSteps(before, after)).toEqual([]);
});
