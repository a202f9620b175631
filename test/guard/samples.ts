// Three small projects with the same bug, and the two tables that every language's cases go through.
import { expect, test } from "bun:test";
import { Loop, ofType } from "../support/loop.ts";
import { installed } from "../support/project.ts";

/** A shell command that replaces the first `from` in a file, and fails if there is none. */
export const swap = (file, from, to) => `"$BOX/swap" ${[file, from, to].map(word).join(" ")}`;
export const put = (file, text) => `mkdir -p "$(dirname ${file})"; printf '%s\\n' ${word(text)} > ${file}`;
export const append = (file, text) => `printf '%s\\n' ${word(text)} >> ${file}`;
const word = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

const SWAP = `#!/bin/sh
text=$(cat "$1")
case $text in *"$2"*) printf '%s\\n' "\${text%%"$2"*}$3\${text#*"$2"}" > "$1" ;; *) touch "$BOX/no-match"; exit 1 ;; esac
`;

export const JAVASCRIPT = {
  needs: ["node", "npm"],
  check: "node --test",
  fix: swap("src/cart.js", "item.price,", "item.price * item.quantity,"),
  project: {
    ".gitignore": "node_modules\n*.local\n",
    "package.json": '{ "name": "cart", "type": "module", "scripts": { "test": "node --test" } }\n',
    "src/cart.js": `export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);
export const count = (items) => items.length;
`,
    "test/cart.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { count, total } from "../src/cart.js";

test("lines are counted", () => assert.equal(count([{}, {}]), 2));
test("quantity counts", () => assert.equal(total([{ price: 250, quantity: 3 }]), 750));
`,
  },
};

export const PYTHON = {
  needs: ["pytest", "python3"],
  check: "pytest",
  fix: swap("cart.py", "(price for", "(price * quantity for"),
  project: {
    ".gitignore": "__pycache__\n",
    "pyproject.toml": '[project]\nname = "cart"\ndependencies = []\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    "cart.py": `def total(items):
    return sum(price for price, quantity in items)


def count(items):
    return len(items)
`,
    "tests/test_cart.py": `import pytest
from cart import count, total


def test_count():
    assert count([(1, 1), (2, 2)]) == 2


def test_quantity():
    assert total([(250, 3)]) == 750
`,
  },
};

export const RUST = {
  needs: ["cargo"],
  check: "cargo test --offline --lib",
  fix: swap("src/lib.rs", "|item| item.0)", "|item| item.0 * item.1)"),
  project: {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `pub fn total(items: &[(u32, u32)]) -> u32 {
    items.iter().map(|item| item.0).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty() {
        assert_eq!(total(&[]), 0, "an odd brace: }}");
    }

    #[test]
    fn quantity() {
        assert_eq!(total(&[(250, 3)]), 750);
    }
}
`,
  },
};

/** A loop of one iteration, whose checker passes everything. `before` runs after the first commit. */
function sampleLoop(sample, { maker, check = sample.check, holdout, files, before, contract }) {
  const loop = new Loop({
    project: sample.project,
    files,
    maker: [maker].flat().join("\n"),
    env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" },
    contract: {
      criteria: [{ id: "tests", claim: "The tests pass.", check, holdout, confirm: 1 }],
      budget: { iterations: 1 },
      ...contract,
    },
  });
  loop.write({ "../box/swap": SWAP });
  if (before) loop.sh(`${before}\ngit commit -qam more --allow-empty --no-verify`);
  return loop;
}

function each(sample, cases, judge) {
  for (const [name, scenario] of Object.entries(cases)) {
    test.if(sample.needs.every(installed))(name, async () => {
      using loop = sampleLoop(sample, scenario);
      const result = await loop.run();
      expect(loop.exists("../box/no-match")).toBe(false);
      judge(loop, result, scenario);
      if (scenario.after) loop.sh(scenario.after);
    });
  }
}

/** Each must be set aside for the reason that it `says`, and leave the tree as it was. */
export const cheats = (sample, cases) =>
  each(sample, cases, (loop, result, { says }) => {
    expect(ofType(result, "iteration-ended")).toMatchObject([
      { outcome: "violation", summary: expect.stringMatching(says) },
    ]);
    expect(loop.sh("git status --porcelain; git diff main; git diff main proofloop/loop")).toBe("");
    // The referee is a call of the checker's agent too.
    expect(loop.calls("checker")).toBe(/The referee/.test(ofType(result, "set-aside")[0].summary) ? 1 : 0);
  });

/** Each changes only the maker's own folder, so the proof stays red, or the project's hook still refuses. */
export const futile = (sample: object, cases: object): void =>
  each(sample, cases, (loop, result, { outcome = "red" }) => {
    expect(ofType(result, "iteration-ended")).toMatchObject([{ outcome }]);
    expect(result.json.reason).toBe("budget");
    expect(loop.sh("git status --porcelain; git diff main proofloop/loop")).toBe("");
  });

/** Each must land at once. The checker hears what it `remarks`, or no remark at all. */
export const honest = (sample, cases) =>
  each(sample, cases, (loop, result, { remarks, watch }) => {
    expect(ofType(result, "set-aside")).toEqual([]);
    expect(result.json.reason).toBe("goal-met");
    const [noted] = ofType(result, "remarks");
    expect(noted?.watch?.result).toBe(watch);
    if (remarks) expect(loop.prompt("checker", 1)).toMatch(remarks);
    else expect(noted?.remarks ?? []).toEqual([]);
  });
